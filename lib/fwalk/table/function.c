/* Surveys one function: passes over its flow until no assumption is refuted. */
#include "flow.h"

#define MAX_PASSES 8

/* A gap may be entered many times over, so keep only what makes the frame. */
static void keep_frame(struct state *state, const struct rule *rule)
{
	uint32_t keep = REG_BIT(ISA_SP) | REG_BIT(rule->base);

	if (value_kind(state->reg[ISA_FP]) == STACK)
		keep |= REG_BIT(ISA_FP);
	keep |= place_register_bit(rule->ra);
	for (unsigned int i = 0; i < CARRIED; i++)
		keep |= place_register_bit(rule->carried[i]);
	if (state_is_frameless(state))
		keep |= REG_BIT(state->link);
	state_forget(state, ~keep);
	state->limit = 0;
}

/* How likely a gap is to belong to a jump: 0 most, 2 least. */
static int jump_order(const struct jump_frame *frame)
{
	if (!frame->wild)
		return 1;
	return state_is_frameless(&frame->state) ? 2 : 0; /* a tail call? */
}

static bool state_from_cfi(const struct flow *flow, uint64_t address,
			   struct state *state)
{
	const struct survey *survey = flow->survey;
	struct rule rule =
		fwalk_shapes_rule(survey, survey_cell(survey, address)->cfi);

	if (!rule_is_direct(rule.kind))
		return false;
	fwalk_state_enter(state, survey, flow_block(flow, 0)->state.link,
			  RANK_GAP);
	state_forget(state, UINT32_MAX);
	fwalk_state_adopt(state, survey, &rule, &(struct rule){ 0 });
	return true;
}

/* Finds the next state to try for a gap. False if all have been refuted. */
static bool state_for_gap(struct flow *flow, const struct block *gap,
			  struct state *state)
{
	unsigned int skip = gap->gap_tries;

	for (int order = 0; order <= 2; order++) {
		if (order == 2 && state_from_cfi(flow, gap->address, state) &&
		    !skip--)
			return true;
		for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
			const struct jump_frame *frame = &flow->jump_frames[i];
			struct rule rule;

			if (!frame->rule || jump_order(frame) != order ||
			    skip--)
				continue;
			rule = fwalk_shapes_rule(flow->survey, frame->rule);
			fwalk_state_copy(state, &frame->state);
			keep_frame(state, &rule);
			return true;
		}
	}
	return false;
}

static bool enter_gap(struct flow *flow, uint64_t address)
{
	struct block *gap;

	if (survey_cell(flow->survey, address)->marks & MARK_CALLED)
		return false;
	gap = fwalk_flow_block(flow, address);
	if (!gap || !state_for_gap(flow, gap, &gap->state))
		return false;
	if (gap->state.rank > RANK_GAP)
		gap->state.rank = RANK_GAP;
	flow->wild |= flow->jump_frame_count > 0;
	fwalk_flow_reach(flow, gap, &gap->state, ASSUME_GAP);
	fwalk_flow_solve(flow);
	return true;
}

/* Enters the code of the function that no known edge leads to. */
static void fill_gaps(struct flow *flow)
{
	bool skipping = false; /* until this run of instructions ends */
	uint64_t pc = flow->entry;
	struct insn insn;

	while (pc < flow->end && !flow->abandoned &&
	       survey_spend(flow->survey, 1)) {
		const struct block *block = fwalk_flow_find(flow, pc);

		if (block && block->status == REACHED) {
			pc = block->end;
			skipping = false;
			continue;
		}
		fwalk_decode(&insn, &flow->survey->program->code, pc);
		if (!skipping && !insn.is_padding &&
		    insn.flow != FLOW_INVALID) {
			if (enter_gap(flow, pc))
				continue;
			skipping = true;
		}
		if (insn.flow == FLOW_JUMP && insn.when == WHEN_ALWAYS)
			skipping = false;
		pc += insn.length;
	}
}

static void run_pass(struct flow *flow, unsigned int link, enum rank rank)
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
	flow->contradicted = flow->wild = false;
	fwalk_state_enter(&first->state, flow->survey, link, rank);
	fwalk_flow_reach(flow, first, &first->state, ASSUME_NOTHING);
	fwalk_flow_solve(flow);
	if (flow->named && !flow->refutes_nothing && !flow->contradicted)
		fill_gaps(flow);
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
		fwalk_decode(&insn, &flow->survey->program->code,
			     block->address);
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

static void solve(struct flow *flow, unsigned int link, enum rank rank)
{
	int passes = 0;

	do
		run_pass(flow, link, rank);
	while (flow->contradicted && !flow->abandoned && ++passes < MAX_PASSES);
	if (!flow->abandoned &&
	    (flow->contradicted || !refutations_hold(flow))) {
		flow->refutes_nothing = true;
		run_pass(flow, link, rank);
	}
}

bool fwalk_function_survey(struct survey *survey, uint64_t entry,
			   unsigned int link, enum rank rank)
{
	size_t scratch = survey->space.high;
	struct flow flow;

	flow.survey = survey;
	flow.entry = entry;
	flow.top = (void *)((char *)survey->space.arena->base + scratch);
	flow.block_count = flow.table_count = flow.jump_frame_count = 0;
	flow.wild = flow.grows = flow.leaves_by_jump = false;
	flow.refutes_nothing = flow.recording = flow.abandoned = flow.doubted =
		false;
	find_end(&flow);
	if (fwalk_flow_block(&flow, entry))
		solve(&flow, link, rank);

	fwalk_record_prepare(&flow);
	for (unsigned int i = 0;
	     i < flow.block_count && !flow.abandoned && !survey->error; i++) {
		if (flow_block(&flow, i)->status == REACHED)
			fwalk_block_run(&flow, flow_block(&flow, i));
	}
	survey_cell(survey, entry)->stays = flow.named &&
					    !flow.leaves_by_jump &&
					    !flow.abandoned && !flow.doubted;
	survey->space.high = scratch;
	return !flow.doubted;
}
