/* Sets a survey up, and runs it until it learns nothing new. */
#include "recipes.h"

/* The queue holds a cell's index in 27 bits. */
#define MAX_CODE_SIZE (1u << 27)

/* Far more than compiled code needs, which is seen two or three times over. */
#define WORK_PER_BYTE 128

#define MAX_RUNS 6

enum fwalk_error fwalk_survey_open(struct survey *survey,
				   const struct fwalk_program *program,
				   struct fwalk_arena *arena,
				   unsigned int shape_room)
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
	survey->shape_room = shape_room;
	survey->observe = NULL;
	survey->wanted = 0;
	survey->pointers_may_pop = survey->has_injected = false;
	survey->carried_count = 1;
	for (unsigned int i = 0; i < CARRIED; i++)
		survey->carried[i] = ISA_FP;
	survey->cells = space_scratch(
		&survey->space, (survey->halfwords + 1) * sizeof(struct cell));
	if (!survey->cells || !fwalk_shapes_open(survey) ||
	    !fwalk_recipes_open(survey) || !fwalk_data_open(survey))
		return FWALK_ERROR_NO_ROOM;
	for (size_t i = 0; i <= survey->halfwords; i++)
		survey->cells[i] = (struct cell){ 0 };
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

static void mark_symbols(struct survey *survey)
{
	static const uint8_t marks[] = {
		[FWALK_SYMBOL_FUNCTION] = MARK_FUNCTION,
		[FWALK_SYMBOL_FRAGMENT] = MARK_FRAGMENT,
		[FWALK_SYMBOL_LABEL] = MARK_LABEL,
	};
	const struct fwalk_program *program = survey->program;

	for (size_t i = 0; i < program->symbol_count; i++) {
		const struct fwalk_symbol *symbol = &program->symbols[i];

		if ((size_t)symbol->kind < sizeof(marks))
			fwalk_survey_mark_range(survey, symbol->address,
						symbol->size,
						marks[symbol->kind]);
	}
}

static void run_once(struct survey *survey)
{
	const struct fwalk_program *program = survey->program;

	survey->must_repeat = false;
	survey->budget = WORK_PER_BYTE *
			 (4096 + program->code.size + program->rodata.size +
			  program->eh_frame.size + program->debug_frame.size);
	for (size_t i = 0; i <= survey->halfwords; i++) {
		struct cell *cell = &survey->cells[i];

		*cell = (struct cell){ .pop = cell->pop,
				       .notes = cell->notes & NOTES_KEPT };
	}
	fwalk_shapes_clear(survey);
	fwalk_recipes_clear(survey);
	fwalk_cfi_read(survey);
	if (survey->recipes->overflowed)
		return;
	if (survey->evidence != FWALK_CFI_ALONE) {
		mark_symbols(survey);
		fwalk_entries_explore(survey);
	}
	fwalk_outermost_check(survey);
}

/*
 * A run may learn late what would have changed its earlier work: that a callee
 * pops its arguments, say. It is then repeated. The observer hears only the last.
 */
void fwalk_survey_run(struct survey *survey, enum fwalk_evidence evidence)
{
	way_observer *observe = survey->observe;
	int runs = 0;

	survey->evidence = evidence;
	survey->observe = NULL;
	do
		run_once(survey);
	while (fwalk_recipes_grow(survey) ||
	       (survey->must_repeat && !survey->error && ++runs < MAX_RUNS));
	survey->observe = observe;
	if (observe && !survey->error)
		run_once(survey);
}
