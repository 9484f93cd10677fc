/* Weighs a survey's two accounts of each instruction, and builds the table. */
#include "pack.h"
#include "patterns.h"

/*
 * The code is what runs, so it outranks the CFI. Where the code was followed and
 * lost track, ordinary CFI is not believed either: it has had its say (see
 * cursor.c), and a longjmp's CFI, for one, goes on describing a frame that is
 * gone. Only what the code cannot express is taken over.
 */
static rule_id choose(const struct survey *survey, const struct cell *cell)
{
	enum rule_kind cfi;

	if (cell->rank == RANK_CALLED && cell->derived)
		return cell->derived;
	if (cell->rank == RANK_UNREACHED)
		return cell->cfi;
	cfi = survey_kind(survey, cell->cfi);
	if (!cell->derived)
		return rule_is_direct(cfi) ? 0 : cell->cfi;
	/* No instruction shows that a function is a thread's first. */
	return cfi == RULE_END ? cell->cfi : cell->derived;
}

/* Is there nothing but filler from cell i, where a function ends, to the next? */
static bool is_padding(const struct survey *survey, size_t i, size_t *end)
{
	const struct fwalk_region *code = &survey->program->code;
	struct insn insn;

	if (survey->cells[i].marks != MARK_END)
		return false;
	do {
		fwalk_decode(&insn, code, code->address + 2 * i);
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

/* A rule that reads no return address from the stack leads nowhere anyway. */
static rule_id before_entry(struct survey *survey, uint64_t entry, rule_id id)
{
	struct rule rule = fwalk_shapes_rule(survey, id);

	if (rule_is_direct(rule.kind) && !place_register_bit(rule.ra))
		rule.kind = RULE_FRAME;
	else if (rule.kind != RULE_END)
		return id;
	rule.link = follows_certain_call(survey, entry) ? BEFORE_ENTRY_CERTAIN :
							  BEFORE_ENTRY;
	return fwalk_shapes_intern(survey, &rule);
}

/* Leaves each cell's final rule in `derived`. */
static void settle(struct survey *survey)
{
	size_t padding_end = 0;

	for (size_t i = 0; i < survey->halfwords; i++) {
		struct cell *cell = &survey->cells[i];
		uint64_t address = survey->program->code.address + 2 * i;
		rule_id id = choose(survey, cell);

		/* Padding does nothing, so it can share the row before it. */
		if (i && !id &&
		    (i < padding_end || is_padding(survey, i, &padding_end)))
			id = cell[-1].derived;
		if (cell->marks & MARK_FUNCTION)
			survey->function = address;
		if (cell[1].marks & (MARK_FUNCTION | MARK_LABEL))
			id = before_entry(survey, address + 2, id);
		cell->derived = id;
	}
}

static void mark_trampoline(struct survey *survey, size_t first)
{
	size_t last = first + PATTERN_TRAMPOLINE_LENGTH / 2;

	for (size_t i = first ? first - 1 : 0; i <= last; i++) {
		struct cell *cell = &survey->cells[i];
		struct rule rule = fwalk_shapes_rule(survey, cell->derived);

		rule.kind |= RULE_NEAR_TRAMPOLINE;
		cell->derived = fwalk_shapes_intern(survey, &rule);
	}
}

/* The bytes may be part of another instruction. Only a walk's pc can tell. */
static void mark_trampolines(struct survey *survey)
{
	const uint8_t *code = survey->program->code.bytes;

	for (size_t i = 0;
	     i + PATTERN_TRAMPOLINE_LENGTH / 2 <= survey->halfwords; i++) {
		if (pattern_trampoline(code + 2 * i))
			mark_trampoline(survey, i);
	}
}

/* Adds the wanted registers to the carried ones. False if none was new. */
static bool carry_more(struct survey *survey)
{
	uint32_t wanted = survey->wanted & ~REG_BIT(ISA_SP);
	unsigned int before = survey->carried_count;

	for (unsigned int i = 0; i < before; i++)
		wanted &= ~REG_BIT(survey->carried[i]);
	for (uint8_t reg = 0; reg < FWALK_REGISTERS; reg++) {
		if (wanted & REG_BIT(reg) && survey->carried_count < CARRIED)
			survey->carried[survey->carried_count++] = reg;
	}
	return survey->carried_count > before;
}

/* The table of the code that calls this one may need more than this one does. */
static void want_carried(struct survey *survey, const struct fwalk_table *table)
{
	for (unsigned int i = 0; table && i < table->carried_count; i++)
		survey->wanted |= REG_BIT(table->carried[i]);
	carry_more(survey);
}

/* `first` is the table of the list's first program, or NULL if this is it. */
static enum fwalk_error build_one(const struct fwalk_table **first,
				  const struct fwalk_program *program,
				  enum fwalk_evidence evidence,
				  struct fwalk_arena *arena)
{
	struct survey survey;
	enum fwalk_error error = fwalk_survey_open(&survey, program, arena);
	const struct fwalk_table *table;

	if (error)
		return error;
	want_carried(&survey, *first);
	want_carried(&survey, program->caller_table);
	do
		fwalk_survey_run(&survey, evidence);
	while (!survey.error && carry_more(&survey));
	if (!survey.error) {
		settle(&survey);
		mark_trampolines(&survey);
	}
	table = survey.error ? NULL : fwalk_pack(&survey, evidence);
	if (!table)
		return survey.error;
	space_keep(&survey.space);
	if (!*first)
		*first = table;
	return FWALK_OK;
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
