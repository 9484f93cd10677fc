/*
 * Finds a program's functions, and follows them in order of certainty: those
 * that are called, those that have a symbol, and those that a pointer leads to.
 * The last two are guesses, since such code may also be a part of another
 * function that is entered with that function's frame.
 */
#include "survey.h"

static void enqueue(struct survey *survey, struct cell *cell, unsigned int link)
{
	if (cell->marks & MARK_QUEUED) {
		if (cell->marks & MARK_CALLED)
			cell->pending = (cell->pending & ~31u) | link;
		return;
	}
	cell->marks |= MARK_QUEUED;
	cell->pending = survey->queue << 5 | link;
	survey->queue = (uint32_t)(cell - survey->cells) + 1;
}

/* Was it followed with nothing but its symbol or its address to go by? */
static bool was_guessed(const struct cell *cell)
{
	return (cell->marks & (MARK_TRIED | MARK_CALLED)) == MARK_TRIED &&
	       (cell->notes & (NOTE_ENTRY | NOTE_TAIL_CALLED)) == NOTE_ENTRY;
}

/* Notes that code is entered with a frame in place, or as millicode. */
void fwalk_entries_join(struct survey *survey, uint64_t address)
{
	struct cell *cell = survey_cell(survey, address);

	if (!(cell->notes & NOTE_JOINED) && was_guessed(cell))
		survey->must_repeat = true;
	if (!(cell->marks & MARK_CALLED))
		cell->notes &= NOTES & ~NOTE_ENTRY;
	cell_note(cell, NOTE_JOINED);
}

/* Queues a function that is entered with its return address in `link`. */
void fwalk_entries_add(struct survey *survey, uint64_t address,
		       unsigned int link, bool called)
{
	struct cell *cell;
	bool must_follow;

	if (!survey_covers(survey, address))
		return;
	cell = survey_cell(survey, address);
	if (link != ISA_RA)
		fwalk_entries_join(survey, address);
	must_follow = !(cell->marks & MARK_TRIED);
	if (called && !(cell->marks & MARK_CALLED)) {
		cell->marks |= MARK_CALLED;
		must_follow |= cell->marks & MARK_DOUBTED || link != ISA_RA;
	}
	if (!called)
		cell_note(cell, NOTE_TAIL_CALLED);
	if (must_follow)
		enqueue(survey, cell, link);
}

static bool may_be_unnamed_entry(const struct cell *cell)
{
	return (cell->notes & (NOTE_TAKEN | NOTE_NAMED | NOTE_JOINED |
			       NOTE_RETURN_POINT | NOTE_HOOK)) == NOTE_TAKEN &&
	       !(cell->marks & (MARK_TRIED | MARK_QUEUED)) && !cell->rank;
}

/* Notes that the program has this address as a value. */
void fwalk_entries_take(struct survey *survey, uint64_t address)
{
	struct cell *cell;

	if (!survey_covers(survey, address))
		return;
	cell = survey_cell(survey, address);
	/* The function before it may have been followed past its end. */
	if (!(cell->notes & (NOTE_TAKEN | NOTE_NAMED)) &&
	    cell->rank == RANK_GAP)
		survey->must_repeat = true;
	cell_note(cell, NOTE_TAKEN);
	if (survey->finds_pointers && may_be_unnamed_entry(cell))
		enqueue(survey, cell, ISA_RA);
}

static void take_pointers(struct survey *survey,
			  const struct fwalk_region *data)
{
	uint64_t word;

	for (uint64_t at = data->address + -data->address % 8;
	     region_read(data, at, 8, &word); at += 8)
		fwalk_entries_take(survey, word);
}

static void follow(struct survey *survey, struct cell *cell, unsigned int link,
		   enum rank rank)
{
	unsigned int before = cell->notes;
	enum outcome outcome;

	cell->marks |= MARK_TRIED;
	survey->function = survey_address(survey, cell);
	outcome = fwalk_function_survey(survey, survey->function, link, rank);
	if (outcome == OUTCOME_UNPROVEN && survey->defers_stubs)
		cell->marks &= (uint8_t)~MARK_TRIED;
	else if (outcome != OUTCOME_SOUND)
		cell->marks |= MARK_DOUBTED;
	if (outcome != OUTCOME_UNPROVEN) {
		cell->notes &= NOTES & ~(NOTE_ENTRY | NOTE_NO_ENTRY);
		cell_note(cell, outcome == OUTCOME_REFUTED ? NOTE_NO_ENTRY :
							     NOTE_ENTRY);
	}
	/* Without symbols, these notes say where the function before it ends. */
	if ((rank == RANK_POINTER ||
	     (outcome == OUTCOME_REFUTED && !(cell->notes & NOTE_NAMED))) &&
	    (cell->notes ^ before) & NOTES_KEPT)
		survey->must_repeat = true;
}

static void drain(struct survey *survey)
{
	while (survey->queue && !survey->error) {
		struct cell *cell = &survey->cells[survey->queue - 1];
		enum rank rank;

		survey->queue = cell->pending >> 5;
		cell->marks &= (uint8_t)~MARK_QUEUED;
		rank = cell->notes & NOTE_TAIL_CALLED ? RANK_SYMBOL :
							RANK_POINTER;
		if (cell->marks & MARK_CALLED)
			rank = RANK_CALLED;
		if (rank != RANK_POINTER || may_be_unnamed_entry(cell))
			follow(survey, cell, cell->pending & 31, rank);
	}
}

/* Follows a function, and all that it is seen to call. */
static void explore(struct survey *survey, struct cell *cell, unsigned int link,
		    enum rank rank)
{
	follow(survey, cell, link, rank);
	drain(survey);
}

/* CFI that starts with a frame or a save in place marks a fragment, whatever its name. */
static bool cfi_allows_entry(const struct survey *survey, rule_id id)
{
	struct rule rule = fwalk_shapes_rule(survey, id);

	if (rule.kind < RULE_EXPRESSION)
		return true;
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		unsigned int reg = survey->carried[i];

		if (ISA_PRESERVED & REG_BIT(reg) && rule.carried[i] &&
		    rule.carried[i] != place_in_register(reg))
			return false;
	}
	return rule_is_entry(&rule);
}

/* Code that is entered in another way is a function too if a pointer has it. */
static bool may_guess(const struct survey *survey, const struct cell *cell,
		      enum rank rank)
{
	if (cell->marks & (MARK_FRAGMENT | MARK_TRIED) ||
	    cell->notes & NOTE_RETURN_POINT ||
	    (cell->notes & (NOTE_JOINED | NOTE_TAKEN)) == NOTE_JOINED)
		return false;
	return cell->rank <= rank && cfi_allows_entry(survey, cell->cfi);
}

static void explore_marked(struct survey *survey, enum mark mark,
			   enum rank rank)
{
	struct cell *end = survey->cells + survey->halfwords;

	for (struct cell *cell = survey->cells; cell < end; cell++) {
		if (cell->marks & mark && !survey->error &&
		    may_guess(survey, cell, rank))
			explore(survey, cell, ISA_RA, rank);
	}
}

static void note_named(struct survey *survey)
{
	struct cell *end = survey->cells + survey->halfwords;
	unsigned int named = 0;

	for (struct cell *cell = survey->cells; cell < end; cell++) {
		if (cell->marks & MARK_BOUNDARY)
			named = cell->marks & (MARK_FUNCTION | MARK_FRAGMENT);
		if (named)
			cell_note(cell, NOTE_NAMED);
		if (named & MARK_FRAGMENT)
			cell->in_fragment = true;
	}
}

/* A stub may be a label of a function that only a later pointer leads to. */
static void explore_pointers(struct survey *survey, bool defers_stubs)
{
	struct cell *end = survey->cells + survey->halfwords;

	survey->finds_pointers = true;
	survey->defers_stubs = defers_stubs;
	for (struct cell *cell = survey->cells; cell < end; cell++) {
		if (may_be_unnamed_entry(cell) && !survey->error)
			explore(survey, cell, ISA_RA, RANK_POINTER);
	}
}

/* CFI that keeps the caller's link register is that of a hook, which has another. */
static unsigned int link_of_part(const struct survey *survey,
				 const struct cell *cell)
{
	struct rule rule = fwalk_shapes_rule(survey, cell->cfi);

	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (survey->carried[i] == ISA_RA && rule.carried[i])
			return lowest(ISA_OTHER_LINKS);
	}
	return ISA_RA;
}

/*
 * A part of a function that has its own CFI, such as f.cold, may have code that no
 * known edge leads to. Its CFI gives that a frame, but not the calls made by hand.
 */
static void explore_parts(struct survey *survey)
{
	struct cell *end = survey->cells + survey->halfwords;

	for (struct cell *cell = survey->cells; cell < end; cell++) {
		if ((cell->marks & (MARK_FUNCTION | MARK_TRIED)) !=
			    MARK_FUNCTION ||
		    survey->error ||
		    survey_kind(survey, cell->cfi) < RULE_EXPRESSION ||
		    (!(cell->marks & MARK_FRAGMENT) &&
		     cfi_allows_entry(survey, cell->cfi)))
			continue;
		survey->function = survey_address(survey, cell);
		fwalk_function_survey(survey, survey->function,
				      link_of_part(survey, cell), RANK_GAP);
		drain(survey);
	}
}

/*
 * Code that was not followed may still run. What it calls through another link
 * register is no usual function. Returns the next instruction's cell.
 */
static const struct cell *review_unreached(struct survey *survey,
					   const struct cell *cell)
{
	struct insn insn;

	survey_decode(survey, &insn, survey_address(survey, cell));
	if (insn.flow == FLOW_CALL && insn.link != ISA_RA &&
	    insn.via == NO_REG && survey_covers(survey, insn.target) &&
	    survey_cell(survey, insn.target)->marks & MARK_FUNCTION)
		fwalk_entries_join(survey, insn.target);
	return cell + insn.length / 2;
}

/* Looks for what the order of this run has made it miss. */
static void review(struct survey *survey)
{
	const struct cell *end = survey->cells + survey->halfwords;
	const struct cell *decoded = survey->cells;

	for (const struct cell *cell = survey->cells; cell < end; cell++) {
		if (!cell->rank && cell >= decoded && cell->notes & NOTE_NAMED)
			decoded = review_unreached(survey, cell);
		if (!(cell->notes & NOTE_TAKEN))
			continue;
		if (pop_moves_sp(cell->pop) && !cell->is_injected &&
		    !survey->pointers_may_pop)
			survey->pointers_may_pop = survey->must_repeat = true;
		if (cell->marks & MARK_FUNCTION &&
		    may_guess(survey, cell, RANK_SYMBOL))
			survey->must_repeat = true;
	}
}

void fwalk_entries_explore(struct survey *survey)
{
	const struct fwalk_program *program = survey->program;

	survey->queue = 0;
	survey->finds_pointers = survey->defers_stubs = false;
	note_named(survey);
	take_pointers(survey, &program->rodata);
	take_pointers(survey, &program->data);
	if (survey_covers(survey, program->entry))
		explore(survey, survey_cell(survey, program->entry), NO_REG,
			RANK_CALLED);
	explore_marked(survey, MARK_FUNCTION, RANK_SYMBOL);
	explore_marked(survey, MARK_LABEL, RANK_LABEL);
	explore_parts(survey);
	explore_pointers(survey, true);
	explore_pointers(survey, false);
	review(survey);
}
