/* Surveys one function: passes over its flow until no assumption is refuted. */
#include "extent.h"

#define MAX_PASSES 8

static void run_pass(struct flow *flow)
{
	struct block *first = flow_block(flow, 0);

	for (unsigned int i = 0; i < flow->block_count; i++) {
		struct block *block = flow_block(flow, i);

		block->status = UNREACHED;
		if (block->refuted & ASSUME_GAP)
			block->gap_tries++;
		block->refuted &= flow->refutes_nothing ? ASSUME_FOREIGN :
							  (uint8_t)~ASSUME_GAP;
	}
	flow->work = flow->tentative = NULL;
	flow->jump_frame_count = 0;
	flow->seen =
		(struct findings){ .reset_base = NO_REG, .resumes_by = NO_REG };
	first->foreign = NULL;
	fwalk_flow_reach(flow, first, &flow->start, ASSUME_NOTHING);
	fwalk_flow_solve(flow);
	if (!flow->refutes_nothing && !flow->seen.contradicted)
		fwalk_gaps_fill(flow);
}

/*
 * A call that does not return is followed by padding, or by code that is
 * reached some other way. If neither is so, the fault lay elsewhere.
 */
static bool refutations_hold(const struct flow *flow)
{
	struct insn insn;

	for (unsigned int i = 0; flow->named && i < flow->block_count; i++) {
		const struct block *block = flow_block(flow, i);

		if (!(block->refuted & ASSUME_RETURN) ||
		    block->status == REACHED)
			continue;
		survey_decode(flow->survey, &insn, block->address);
		if (!insn.is_padding)
			return false;
	}
	return true;
}

static void find_end(struct flow *flow)
{
	struct survey *survey = flow->survey;

	flow->named = survey_cell(survey, flow->entry)->marks &
		      (MARK_FUNCTION | MARK_FRAGMENT);
	flow->end = flow->named ? flow->entry + 2 : survey_end(survey);
	while (flow->end < survey_end(survey) &&
	       !(survey_cell(survey, flow->end)->marks & MARK_BOUNDARY))
		flow->end += 2;
}

/* What came of the passes that one set of settings was given. */
struct attempt {
	bool holds; /* the last pass met no contradiction */
	bool was_contradicted; /* in any pass */
	bool had_wrong_sp;
};

static struct attempt attempt(struct flow *flow)
{
	struct attempt result = { false, false, false };
	int passes = 0;

	/* With no symbol to end the function, a call that may not return stays so. */
	for (unsigned int i = 0; i < flow->block_count; i++) {
		flow_block(flow, i)->refuted &= flow->named ? 0 : ASSUME_RETURN;
		flow_block(flow, i)->gap_tries = 0;
	}
	flow->refutes_nothing = false;
	do {
		run_pass(flow);
		result.was_contradicted |= flow->seen.contradicted;
		result.had_wrong_sp |= flow->seen.wrong_sp;
	} while (flow->seen.contradicted && !flow->abandoned &&
		 ++passes < MAX_PASSES);
	result.holds = !flow->seen.contradicted && refutations_hold(flow);
	if (result.holds || flow->abandoned)
		return result;
	flow->refutes_nothing = true;
	do
		run_pass(flow);
	while (flow->seen.contradicted && !flow->survey->error &&
	       ++passes < 2 * MAX_PASSES);
	return result;
}

/*
 * A callee that we know nothing of is assumed to leave sp alone. An epilogue that
 * finds its return address by sp confirms that. Without one, the assumption stands
 * only if no function that a pointer may lead to is seen to break it.
 */
static enum calls judge_calls(const struct flow *flow, struct attempt attempt)
{
	const struct findings *seen = &flow->seen;

	if (!seen->calls_unknown)
		return CALLS_KEEP_SP;
	if (!attempt.holds && attempt.had_wrong_sp)
		return CALLS_LOSE_SP;
	/*
	 * What a callee has popped, we would take to be left on the stack. With no
	 * symbols, nothing confirms that a call which never returns was the cause.
	 */
	if (seen->wrong_sp || (attempt.had_wrong_sp && !flow->named) ||
	    (seen->pop != POP_UNKNOWN && seen->pop < POP_NOTHING))
		return CALLS_NEED_CFI;
	if (flow->survey->pointers_may_pop &&
	    (attempt.was_contradicted || !seen->returns || seen->resets_sp))
		return CALLS_NEED_CFI;
	return CALLS_KEEP_SP;
}

/*
 * Says the start in terms of the interrupted code: its pc is the return address,
 * and its sp and link register are what the function gives back.
 */
static void start_as_interruption(struct flow *flow)
{
	int32_t popped = 8 * ((int32_t)flow->seen.pop - (int32_t)POP_NOTHING);
	unsigned int via = flow->seen.resumes_by;
	struct state *state = &flow->start;

	fwalk_state_enter(state, flow->survey, via, state->rank);
	state->tracked |= REG_BIT(ISA_RA);
	state_set_flag(state, STATE_INTERRUPTS, true);
	state_write(state, via, UNKNOWN);
	state_write(state, ISA_RA, value_at_entry(via));
	state_write(state, ISA_SP,
		    value_make(STACK, (uint64_t) - (int64_t)popped));
	fwalk_state_add_slot(state,
			     (struct slot){ flow->seen.saved_link - popped,
					    ISA_RA, false });
	flow->survey->wanted |= REG_BIT(ISA_RA);
	survey_cell(flow->survey, flow->entry)->is_injected = true;
}

/* Returns how far the function moves sp. */
static unsigned int solve(struct flow *flow)
{
	struct attempt first = attempt(flow);
	unsigned int pop;

	/* No return from the other stack shows that it has a frame like ours. */
	if (flow->seen.assumed_switch && !flow->seen.confirmed_switch &&
	    !flow->abandoned) {
		flow->may_switch = false;
		first = attempt(flow);
	}
	/* A function, too, meets a wrong sp if it runs on past a call that never returns. */
	if (first.had_wrong_sp && flow->start.rank == RANK_POINTER &&
	    !(first.holds && flow->seen.returns &&
	      fwalk_extent_is_prologue(flow, flow->entry)))
		flow->abandoned = true;
	flow->calls = judge_calls(flow, first);
	if (flow->calls != CALLS_KEEP_SP && !flow->abandoned)
		attempt(flow);
	pop = flow->seen.pop;
	if (!flow->named && !flow->seen.returns && !flow->seen.may_resume &&
	    !first.was_contradicted)
		pop = POP_NEVER;
	if (flow->seen.resumes_by != NO_REG && pop != POP_VARIES &&
	    !flow->abandoned) {
		start_as_interruption(flow);
		attempt(flow);
	}
	return pop;
}

static void note_pop(struct survey *survey, struct cell *entry,
		     unsigned int pop)
{
	if (pop != entry->pop &&
	    (pop_moves_sp(pop) || pop_moves_sp(entry->pop) ||
	     entry->pop == POP_NEVER))
		survey->must_repeat = true;
	entry->pop = pop & POP_MASK;
}

static enum outcome finish(struct flow *flow, unsigned int pop)
{
	struct survey *survey = flow->survey;
	struct cell *entry = survey_cell(survey, flow->entry);

	if (flow->abandoned || survey->error)
		return OUTCOME_REFUTED;
	/* Code that only jumps on through a pointer fits any frame. */
	if (flow->start.rank == RANK_POINTER && !flow->seen.uses_link)
		return OUTCOME_UNPROVEN;
	if (flow->start.rank != RANK_GAP)
		note_pop(survey, entry, pop);
	fwalk_gaps_note_labels(flow);
	fwalk_record_prepare(flow);
	for (unsigned int i = 0; i < flow->block_count && !survey->error; i++) {
		if (flow_block(flow, i)->status == REACHED)
			fwalk_block_run(flow, flow_block(flow, i));
	}
	return flow->doubted ? OUTCOME_DOUBTED : OUTCOME_SOUND;
}

enum outcome fwalk_function_survey(struct survey *survey, uint64_t entry,
				   unsigned int link, enum rank rank)
{
	struct cell *cell = survey_cell(survey, entry);
	size_t scratch = survey->space.high;
	enum outcome outcome = OUTCOME_REFUTED;
	struct flow flow;

	flow.survey = survey;
	flow.entry = entry;
	flow.top = (void *)((char *)survey->space.arena->base + scratch);
	flow.block_count = flow.table_count = 0;
	flow.calls = CALLS_KEEP_SP;
	flow.may_switch = true;
	flow.may_be_label =
		rank == RANK_POINTER &&
		(cell->notes & NOTE_MAYBE_LABEL || survey->defers_stubs);
	flow.recording = flow.abandoned = flow.doubted = false;
	if (rank == RANK_GAP)
		fwalk_gaps_cfi_state(survey, entry, link, &flow.start);
	else
		fwalk_state_enter(&flow.start, survey, link, rank);
	find_end(&flow);
	if (fwalk_flow_block(&flow, entry))
		outcome = finish(&flow, solve(&flow));
	cell->stays = rank != RANK_GAP && outcome == OUTCOME_SOUND &&
		      flow.named && !flow.seen.leaves_by_jump;
	survey->space.high = scratch;
	return outcome;
}
