/* Finds a program's functions, and surveys them in order of certainty. */
#include "survey.h"

/* The queue holds a cell's index in 27 bits. */
#define MAX_CODE_SIZE (1u << 27)

/* Far more than compiled code needs, which is seen two or three times over. */
#define WORK_PER_BYTE 128

enum fwalk_error fwalk_survey_open(struct survey *survey,
				   const struct fwalk_program *program,
				   struct fwalk_arena *arena)
{
	if (program->code.size < 2 || program->code.address % 2)
		return FWALK_ERROR_NO_CODE;
	if (program->code.size > MAX_CODE_SIZE ||
	    program->code.address > UINT64_MAX - 2 * (uint64_t)MAX_CODE_SIZE)
		return FWALK_ERROR_TOO_LARGE;
	survey->program = program;
	survey->space = space_open(arena);
	survey->error = FWALK_OK;
	survey->halfwords = program->code.size / 2;
	survey->observe = NULL;
	survey->wanted = 0;
	survey->carried_count = 1;
	for (unsigned int i = 0; i < CARRIED; i++)
		survey->carried[i] = ISA_FP;
	survey->cells = space_scratch(
		&survey->space, (survey->halfwords + 1) * sizeof(struct cell));
	if (!survey->cells || !fwalk_shapes_open(survey))
		return FWALK_ERROR_NO_ROOM;
	return FWALK_OK;
}

void fwalk_survey_mark_range(struct survey *survey, uint64_t start,
			     uint64_t size, enum mark mark)
{
	if (!survey_covers(survey, start))
		return;
	survey_cell(survey, start)->marks |= (uint8_t)mark;
	if (size && size <= survey_end(survey) - start)
		survey_cell(survey, start + size + size % 2)->marks |= MARK_END;
}

/* Queues a function that is entered with its return address in `link`. */
void fwalk_survey_add_entry(struct survey *survey, uint64_t address,
			    unsigned int link, bool called)
{
	struct cell *cell;
	bool must_follow;

	if (!survey_covers(survey, address))
		return;
	cell = survey_cell(survey, address);
	must_follow = !(cell->marks & MARK_TRIED);
	if (called && !(cell->marks & MARK_CALLED)) {
		cell->marks |= MARK_CALLED;
		must_follow |= cell->marks & MARK_DOUBTED || link != ISA_RA;
	}
	if (!must_follow || cell->marks & MARK_QUEUED)
		return;
	cell->marks |= MARK_QUEUED;
	cell->pending = survey->queue << 5 | link;
	survey->queue = (uint32_t)(cell - survey->cells) + 1;
}

static void follow(struct survey *survey, uint64_t entry, unsigned int link,
		   enum rank rank)
{
	struct cell *cell = survey_cell(survey, entry);

	cell->marks |= MARK_TRIED;
	survey->function = entry;
	if (!fwalk_function_survey(survey, entry, link, rank))
		cell->marks |= MARK_DOUBTED;
}

/* Follows a function, and all that it is seen to call. */
static void explore(struct survey *survey, uint64_t entry, unsigned int link,
		    enum rank rank)
{
	follow(survey, entry, link, rank);
	while (survey->queue && !survey->error) {
		size_t index = survey->queue - 1;
		struct cell *cell = &survey->cells[index];

		survey->queue = cell->pending >> 5;
		cell->marks &= (uint8_t)~MARK_QUEUED;
		follow(survey, survey->program->code.address + 2 * index,
		       cell->pending & 31,
		       cell->marks & MARK_CALLED ? RANK_CALLED : RANK_SYMBOL);
	}
}

/* CFI that starts with a frame in place marks a fragment, whatever its name. */
static bool cfi_allows_entry(const struct survey *survey, rule_id id)
{
	struct rule rule = fwalk_shapes_rule(survey, id);

	return rule.kind < RULE_FRAME ||
	       (rule.kind == RULE_FRAME && rule.base == ISA_SP &&
		rule.offset == ISA_CFA_BIAS &&
		rule.ra == place_in_register(ISA_RA));
}

static void explore_marked(struct survey *survey, enum mark mark,
			   enum rank rank)
{
	const struct cell *cells = survey->cells,
			  *end = cells + survey->halfwords;

	for (const struct cell *cell = cells; cell < end; cell++) {
		if ((cell->marks & (mark | MARK_FRAGMENT | MARK_TRIED)) ==
			    mark &&
		    !survey->error && cell->rank <= rank &&
		    cfi_allows_entry(survey, cell->cfi))
			explore(survey,
				survey->program->code.address +
					2 * (size_t)(cell - cells),
				ISA_RA, rank);
	}
}

void fwalk_survey_run(struct survey *survey, enum fwalk_evidence evidence)
{
	static const uint8_t marks[] = {
		[FWALK_SYMBOL_FUNCTION] = MARK_FUNCTION,
		[FWALK_SYMBOL_FRAGMENT] = MARK_FRAGMENT,
		[FWALK_SYMBOL_LABEL] = MARK_LABEL,
	};
	const struct fwalk_program *program = survey->program;

	survey->queue = 0;
	survey->budget = WORK_PER_BYTE *
			 (4096 + program->code.size + program->rodata.size +
			  program->eh_frame.size + program->debug_frame.size);
	for (size_t i = 0; i <= survey->halfwords; i++)
		survey->cells[i] = (struct cell){ 0 };
	fwalk_shapes_clear(survey);
	fwalk_cfi_read(survey);
	if (evidence == FWALK_CFI_ALONE)
		return;

	for (size_t i = 0; i < program->symbol_count; i++) {
		const struct fwalk_symbol *symbol = &program->symbols[i];

		if ((size_t)symbol->kind < sizeof(marks))
			fwalk_survey_mark_range(survey, symbol->address,
						symbol->size,
						marks[symbol->kind]);
	}
	if (survey_covers(survey, program->entry))
		explore(survey, program->entry, NO_REG, RANK_CALLED);
	explore_marked(survey, MARK_FUNCTION, RANK_SYMBOL);
	explore_marked(survey, MARK_LABEL, RANK_LABEL);
}
