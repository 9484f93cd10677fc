/* Weighs a survey's two accounts of each instruction, and builds the table. */
#include "pack.h"
#include "patterns.h"

/*
 * The code is what runs, so it outranks the CFI. Where the code was followed, the
 * CFI has already added what it could (see adopt.c).
 */
static rule_id choose(const struct survey *survey, const struct cell *cell)
{
	enum rule_kind cfi;

	if (cell->rank == RANK_CALLED && cell->derived)
		return cell->derived;
	if (cell->rank == RANK_UNREACHED)
		return cell->cfi;
	cfi = survey_kind(survey, cell->cfi);
	/* No instruction shows that a function is a thread's first. */
	if (cfi == RULE_END || cfi == RULE_UNDEFINED ||
	    (cfi == RULE_UNSUPPORTED && !cell->derived))
		return cell->cfi;
	return cell->derived;
}

/* Is there nothing but filler from cell i, where a function ends, to the next? */
static bool is_padding(const struct survey *survey, size_t i, size_t *end)
{
	const struct fwalk_region *code = &survey->program->code;
	struct insn insn;

	if (survey->cells[i].marks != MARK_END)
		return false;
	do {
		survey_decode(survey, &insn, code->address + 2 * i);
		if (survey->cells[i].rank ||
		    (!insn.is_padding && insn.flow != FLOW_INVALID))
			return false;
		i += insn.length / 2u;
	} while (i < survey->halfwords && !survey->cells[i].marks);
	*end = i;
	return true;
}

/* Does a call end at `address`, to another function that makes no tail call? */
static bool follows_certain_call(const struct survey *survey, uint64_t address)
{
	const struct fwalk_region *code = &survey->program->code;
	uint64_t start = address - PATTERN_CALL_LENGTH, callee = 0;

	if (region_holds(code, start, PATTERN_CALL_LENGTH))
		pattern_call(region_at(code, start), address, &callee);
	return survey_covers(survey, callee) && callee != survey->function &&
	       survey_cell(survey, callee)->stays;
}

static void add_flags(struct survey *survey, struct cell *cell,
		      unsigned int flags)
{
	struct rule rule = fwalk_shapes_rule(survey, cell->derived);

	rule.kind |= (uint8_t)flags;
	cell->derived = fwalk_shapes_intern(survey, &rule) & ID_MASK;
}

static bool is_entry(const struct cell *cell)
{
	return cell->marks & (MARK_FUNCTION | MARK_LABEL) ||
	       cell->notes & NOTE_HOOK ||
	       (cell->notes & NOTE_ENTRY && cell->notes & NOTE_TAKEN);
}

/*
 * Flags the halfword before an address that no call instruction returns to, but
 * that a walk may take for a return address all the same.
 */
static void flag_next(struct survey *survey, struct cell *cell)
{
	struct rule rule = fwalk_shapes_rule(survey, cell->derived);
	uint64_t next = survey_address(survey, cell + 1);

	if (cell[1].notes & NOTE_AFTER_CALL) {
		if (rule.kind != RULE_PLAIN)
			add_flags(survey, cell, RULE_BY_HAND | RULE_ENDS_CALL);
		return;
	}
	if (cell[1].notes & NOTE_RETURN_POINT) {
		add_flags(survey, cell, RULE_BY_HAND);
		return;
	}
	/* A rule that reads no return address from the stack leads nowhere anyway. */
	if (!is_entry(cell + 1) ||
	    (rule.kind != RULE_END &&
	     (rule.kind < RULE_EXPRESSION || place_register_bit(rule.ra))))
		return;
	add_flags(survey, cell,
		  follows_certain_call(survey, next) ?
			  RULE_BEFORE_ENTRY | RULE_ENDS_CALL :
			  RULE_BEFORE_ENTRY);
}

/* Leaves each cell's final rule in `derived`. */
static void finish_rules(struct survey *survey)
{
	size_t padding_end = 0;
	rule_id last = 0;

	for (size_t i = 0; i < survey->halfwords; i++) {
		struct cell *cell = &survey->cells[i];
		rule_id id = choose(survey, cell);

		/* Padding does nothing, so it can share the row before it. */
		if (id ||
		    (i >= padding_end && !is_padding(survey, i, &padding_end)))
			last = id;
		cell->derived = last & ID_MASK;
		if (cell->marks & MARK_FUNCTION)
			survey->function = survey_address(survey, cell);
		if (cell[1].marks || cell[1].notes & ~NOTE_NAMED)
			flag_next(survey, cell);
	}
}

static void mark_trampoline(struct survey *survey, size_t first)
{
	size_t last = first + PATTERN_TRAMPOLINE_LENGTH / 2;

	for (size_t i = first ? first - 1 : 0; i <= last; i++)
		add_flags(survey, &survey->cells[i], RULE_NEAR_TRAMPOLINE);
}

/*
 * Finds rt_sigreturn and clone. A trampoline's bytes may be part of another
 * instruction, and only a walk's pc can tell.
 */
static void mark_system_calls(struct survey *survey)
{
	const uint8_t *code = survey->program->code.bytes;

	for (size_t i = 0;
	     i + PATTERN_TRAMPOLINE_LENGTH / 2 <= survey->halfwords; i++) {
		if (pattern_trampoline(code + 2 * i))
			mark_trampoline(survey, i);
		if (survey->cells[i].follows_system_call)
			fwalk_outermost_fork(survey, &survey->cells[i]);
	}
}

/* Adds the wanted registers to the carried ones. False if none was new. */
static bool carry_more(struct survey *survey, unsigned int most)
{
	uint32_t wanted = survey->wanted & ~REG_BIT(ISA_SP);
	unsigned int before = survey->carried_count;

	for (unsigned int i = 0; i < before; i++)
		wanted &= ~REG_BIT(survey->carried[i]);
	while (wanted && survey->carried_count < most) {
		/* Without room for all, these are the likelier to be needed. */
		uint32_t first = wanted & (ISA_PRESERVED | REG_BIT(ISA_RA));
		unsigned int reg = lowest(first ? first : wanted);

		survey->carried[survey->carried_count++] = (uint8_t)reg;
		wanted &= ~REG_BIT(reg);
	}
	return survey->carried_count > before;
}

/* The table of the code that calls this one may need more than this one does. */
static void want_carried(struct survey *survey, const struct fwalk_table *table)
{
	for (unsigned int i = 0; table && i < table->carried_count; i++)
		survey->wanted |= REG_BIT(table->carried[i]);
}

/*
 * `first` is the table of the list's first program, or NULL if this is it. It
 * carries at most `*carried` registers, and says there how many it did.
 */
static enum fwalk_error
try_build(const struct fwalk_table **first, const struct fwalk_program *program,
	  enum fwalk_evidence evidence, struct fwalk_arena *arena,
	  unsigned int shape_room, unsigned int *carried)
{
	unsigned int most = *carried;
	struct survey survey;
	enum fwalk_error error =
		fwalk_survey_open(&survey, program, arena, shape_room);
	const struct fwalk_table *table;

	*carried = 1;
	if (error)
		return error;
	want_carried(&survey, *first);
	want_carried(&survey, program->caller_table);
	carry_more(&survey, most);
	do
		fwalk_survey_run(&survey, evidence);
	while (!survey.error && carry_more(&survey, most));
	*carried = survey.carried_count;
	if (!survey.error) {
		finish_rules(&survey);
		mark_system_calls(&survey);
	}
	table = survey.error ? NULL : fwalk_pack(&survey, evidence);
	if (!table)
		return survey.error;
	space_keep(&survey.space);
	if (!*first)
		*first = table;
	return FWALK_OK;
}

/*
 * Each carried register makes for more shapes. If they do not fit, take more scratch
 * space, and then do with fewer registers.
 */
static enum fwalk_error build_one(const struct fwalk_table **first,
				  const struct fwalk_program *program,
				  enum fwalk_evidence evidence,
				  struct fwalk_arena *arena)
{
	unsigned int carried = CARRIED;
	enum fwalk_error error = try_build(first, program, evidence, arena,
					   ROW_SHAPES, &carried);

	if (error != FWALK_ERROR_TOO_LARGE)
		return error;
	carried = CARRIED;
	do
		error = try_build(first, program, evidence, arena, ID_SHAPES,
				  &carried);
	while (error == FWALK_ERROR_TOO_LARGE && --carried);
	return error;
}

enum fwalk_error fwalk_table_build(const struct fwalk_table **table,
				   const struct fwalk_program *program,
				   enum fwalk_evidence evidence,
				   struct fwalk_arena *arena)
{
	enum fwalk_error error = FWALK_OK;
	size_t used = arena->used;

	*table = NULL;
	for (; program && !error; program = program->next)
		error = build_one(table, program, evidence, arena);
	if (error) {
		*table = NULL;
		arena->used = used;
	}
	return error;
}
