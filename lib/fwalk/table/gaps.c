/*
 * A gap is code of a function that no known edge leads to: the target of a
 * computed goto, say, or an exception's landing pad. Each frame that it may have
 * is tried in turn, until one is not contradicted.
 */
#include "extent.h"

#define EXECUTE_LENGTH 6

/* Where a gap's frame may come from, likeliest first. */
enum source {
	FROM_JUMP_LIKE_CFI,
	FROM_CFI,
	FROM_WILD_JUMP,
	FROM_TABLE_JUMP,
	FROM_FRAMELESS_JUMP, /* it may be just a tail call */
	FROM_CALL,
};

/* A gap may be entered many times over, so keep only what makes the frame. */
static void keep_frame(struct state *state, const struct rule *rule,
		       unsigned int cfi_base)
{
	uint32_t keep = REG_BIT(ISA_SP) | REG_BIT(rule->base);

	if (state_on_stack(state, cfi_base))
		keep |= REG_BIT(cfi_base);
	keep |= place_register_bit(rule->ra);
	for (unsigned int i = 0; i < CARRIED; i++)
		keep |= place_register_bit(rule->carried[i]);
	if (state_is_frameless(state))
		keep |= REG_BIT(state->link);
	for (uint32_t set = state->known & ISA_PRESERVED; set; set &= set - 1) {
		unsigned int kind = value_kind(state->reg[lowest(set)]);

		/* An epilogue may take sp from it, or the return address. */
		if (kind == STACK || kind == SIDE)
			keep |= REG_BIT(lowest(set));
	}
	state_forget(state, ~keep);
	state->limit = 0;
	state_set_flag(state, STATE_SP_RESET, false);
}

static enum source source_of(const struct jump_frame *frame,
			     const struct rule *cfi)
{
	if (cfi && fwalk_cfi_agrees(&frame->state, cfi))
		return FROM_JUMP_LIKE_CFI;
	if (!frame->wild)
		return FROM_TABLE_JUMP;
	return state_is_frameless(&frame->state) ? FROM_FRAMELESS_JUMP :
						   FROM_WILD_JUMP;
}

void fwalk_gaps_cfi_state(const struct survey *survey, uint64_t address,
			  unsigned int link, struct state *state)
{
	struct rule cfi;

	fwalk_state_enter(state, survey, link, RANK_GAP);
	state_forget(state, UINT32_MAX);
	if (fwalk_cfi_direct(survey, address, &cfi))
		fwalk_cfi_adopt(state, survey, &cfi, &(struct rule){ 0 });
}

/* The frame that the function has after all its calls, or NULL if they differ. */
static const struct state *find_call_frame(const struct flow *flow)
{
	const struct state *found = NULL;

	for (unsigned int i = 0; i < flow->block_count; i++) {
		const struct block *block = flow_block(flow, i);

		if (block->status != REACHED ||
		    block->assumption != ASSUME_RETURN ||
		    state_link_intact(&block->state))
			continue;
		if (found && found->reg[ISA_SP] != block->state.reg[ISA_SP])
			return NULL;
		if (!found || !state_on_stack(&block->state, ISA_FP) ||
		    block->state.reg[ISA_FP] != found->reg[ISA_FP])
			found = &block->state;
	}
	return found && fwalk_state_has_rule(found) ? found : NULL;
}

struct filler {
	struct flow *flow;
	const struct state *call_frame; /* may be NULL */
};

static const struct state *nth_frame(const struct filler *filler,
				     const struct rule *cfi, struct block *gap)
{
	const struct flow *flow = filler->flow;
	unsigned int skip = gap->gap_tries;

	for (enum source source = 0; source < FROM_CALL; source++) {
		/* A jump whose frame is lost is the likelier way in. */
		if (source == FROM_FRAMELESS_JUMP && flow->seen.exits_unknown)
			continue;
		if (source == FROM_CFI && cfi && !skip--) {
			fwalk_gaps_cfi_state(flow->survey, gap->address,
					     flow->start.link, &gap->state);
			return &gap->state;
		}
		for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
			const struct jump_frame *frame = &flow->jump_frames[i];

			if (frame->rule && source_of(frame, cfi) == source &&
			    !skip--)
				return &frame->state;
		}
	}
	return skip || cfi ? NULL : filler->call_frame;
}

/* The frame at a jump that has the same CFI as `address`, or NULL. */
static const struct state *frame_with_cfi(const struct flow *flow,
					  uint64_t address)
{
	for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
		const struct jump_frame *frame = &flow->jump_frames[i];

		if (frame->rule &&
		    frame->cfi == survey_cell(flow->survey, address)->cfi)
			return &frame->state;
	}
	return NULL;
}

/* Finds the next state to try for a gap. False if all have been refuted. */
static bool choose_state(const struct filler *filler, struct block *gap)
{
	struct survey *survey = filler->flow->survey;
	struct state *state = &gap->state;
	const struct state *frame;
	struct rule rule;
	bool has_cfi = fwalk_cfi_direct(survey, gap->address, &rule) &&
		       filler->flow->start.link != NO_REG;

	/* CFI that no state can express is that of a jump, or is followed as it stands. */
	if (!has_cfi && filler->flow->start.link != NO_REG &&
	    rule.kind >= RULE_EXPRESSION) {
		frame = frame_with_cfi(filler->flow, gap->address);
		if (!frame || gap->gap_tries) {
			fwalk_gaps_cfi_state(survey, gap->address,
					     filler->flow->start.link, state);
			return gap->gap_tries <= (frame != NULL);
		}
	} else {
		frame = nth_frame(filler, has_cfi ? &rule : NULL, gap);
	}
	if (!frame)
		return false;
	if (frame != state) {
		unsigned int cfi_base =
			rule.kind >= RULE_EXPRESSION ? rule.base : ISA_SP;

		fwalk_state_copy(state, frame);
		rule = fwalk_state_rule(state, survey, true);
		keep_frame(state, &rule, cfi_base);
	}
	if (state->link != NO_REG && !state->reg[ISA_RA])
		state_write(state, ISA_RA, LINK_OF_UNKNOWN);
	if (state->rank > RANK_GAP)
		state->rank = RANK_GAP;
	return true;
}

static bool enter_gap(const struct filler *filler, uint64_t address)
{
	struct flow *flow = filler->flow;
	const struct cell *cell = survey_cell(flow->survey, address);
	struct block *gap;

	/* A fragment's own jumps need not be those that lead to its gaps. */
	if (cell->marks & MARK_CALLED || (cell->in_fragment && !cell->cfi) ||
	    (!flow->jump_frame_count && !cell->cfi && !filler->call_frame))
		return false;
	gap = fwalk_flow_block(flow, address);
	if (!gap || !choose_state(filler, gap))
		return false;
	flow->seen.wild |= flow->jump_frame_count > 0;
	gap->foreign = NULL;
	fwalk_flow_reach(flow, gap, &gap->state, ASSUME_GAP);
	fwalk_flow_solve(flow);
	return true;
}

static bool is_reached(const struct flow *flow, uint64_t pc, uint64_t *end)
{
	const struct block *block = fwalk_flow_find(flow, pc);

	if (!block || block->status != REACHED)
		return false;
	*end = block->end;
	return true;
}

/* No path leads to padding, or to the loop that follows an expoline's jump. */
static bool is_filling(const struct insn *insn, uint64_t pc)
{
	return insn->is_padding || insn->flow == FLOW_INVALID ||
	       (insn->flow == FLOW_JUMP && insn->via == NO_REG &&
		insn->target == pc);
}

/* An expoline is an EXECUTE, a loop that never runs, and the jump that is executed. */
static bool follows_expoline(const struct flow *flow, uint64_t pc)
{
	struct insn insn;

	survey_decode(flow->survey, &insn, pc - EXECUTE_LENGTH);
	return insn.is_executed && insn.flow == FLOW_JUMP &&
	       insn.when == WHEN_ALWAYS;
}

static void fill(const struct filler *filler, struct extent *extent)
{
	struct flow *flow = filler->flow;
	bool skipping = false; /* until this run of instructions ends */
	uint64_t pc = flow->entry;
	struct insn insn;

	while (pc < extent->end && !flow->abandoned &&
	       survey_spend(flow->survey, 1)) {
		bool is_taken = survey_cell(flow->survey, pc)->notes &
				NOTE_TAKEN;

		if (is_reached(flow, pc, &pc)) {
			skipping = false;
			continue;
		}
		survey_decode(flow->survey, &insn, pc);
		if (is_filling(&insn, pc) && follows_expoline(flow, pc)) {
			skipping = true;
			pc += insn.length;
			continue;
		}
		if ((!skipping || is_taken) && !is_filling(&insn, pc)) {
			bool is_sure = fwalk_extent_holds(extent, flow, pc);

			if ((is_taken || !is_sure) && !flow->named &&
			    fwalk_extent_is_prologue(flow, pc))
				return;
			/* With no symbols, a shared thunk may lie among a function's code. */
			is_sure &= flow->named || is_taken || !insn.is_executed;
			if ((is_sure || fwalk_extent_may_hold(flow, pc)) &&
			    enter_gap(filler, pc))
				continue;
			if (!is_sure && is_taken)
				return;
			skipping = true;
		}
		if (insn.flow == FLOW_JUMP && insn.when == WHEN_ALWAYS)
			skipping = false;
		pc += insn.length;
	}
}

/* Does the function jump through a register with its frame in place? */
static bool dispatches(const struct flow *flow, bool wild_only)
{
	for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
		const struct jump_frame *frame = &flow->jump_frames[i];

		if (!state_is_frameless(&frame->state) &&
		    (frame->wild || !wild_only))
			return true;
	}
	return false;
}

void fwalk_gaps_fill(struct flow *flow)
{
	struct filler filler = { flow, NULL };
	struct extent extent;

	if (flow->named)
		filler.call_frame = find_call_frame(flow);
	else if (!dispatches(flow, false))
		return;
	fwalk_extent_open(&extent, flow);
	fill(&filler, &extent);
}

/* Up to the next known function, a pointer may lead to a part of this one. */
void fwalk_gaps_note_labels(struct flow *flow)
{
	struct extent extent;

	if (flow->named ||
	    !(dispatches(flow, true) || flow->seen.exits_unknown))
		return;
	fwalk_extent_open(&extent, flow);
	for (uint64_t pc = flow->entry + 2; pc < extent.end; pc += 2)
		cell_note(survey_cell(flow->survey, pc), NOTE_MAYBE_LABEL);
}
