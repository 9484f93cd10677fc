/*
 * A gap is code of a function that no known edge leads to: the target of a
 * computed goto, say, or an exception's landing pad. Each frame that it may have
 * is tried in turn, until one is not contradicted.
 */
#include "flow.h"

/* How far to look for a sign that code is no function of its own. */
#define MAX_STUB_LENGTH 32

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

static void state_from_cfi(const struct flow *flow, const struct rule *cfi,
			   struct state *state)
{
	fwalk_state_enter(state, flow->survey, flow->start.link, RANK_GAP);
	state_forget(state, UINT32_MAX);
	fwalk_cfi_adopt(state, flow->survey, cfi, &(struct rule){ 0 });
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
				     const struct rule *cfi, unsigned int skip,
				     struct state *scratch)
{
	const struct flow *flow = filler->flow;

	for (enum source source = 0; source < FROM_CALL; source++) {
		if (source == FROM_CFI && cfi && !skip--) {
			state_from_cfi(flow, cfi, scratch);
			return scratch;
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

/* Finds the next state to try for a gap. False if all have been refuted. */
static bool choose_state(const struct filler *filler, struct block *gap)
{
	struct survey *survey = filler->flow->survey;
	struct state *state = &gap->state;
	const struct state *frame;
	struct rule rule;
	bool has_cfi = filler->flow->start.link != NO_REG &&
		       fwalk_cfi_direct(survey, gap->address, &rule);

	frame = nth_frame(filler, has_cfi ? &rule : NULL, gap->gap_tries,
			  state);
	if (!frame)
		return false;
	if (frame != state) {
		fwalk_state_copy(state, frame);
		rule = fwalk_state_rule(state, survey, true);
		keep_frame(state, &rule);
	}
	if (state->link == ISA_RA && !state->reg[ISA_RA])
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

	if (cell->marks & MARK_CALLED ||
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

static bool may_go_on(const struct flow *flow, uint64_t pc)
{
	return pc < flow->end && !flow->abandoned &&
	       survey_spend(flow->survey, 1);
}

static void fill_named(const struct filler *filler)
{
	struct flow *flow = filler->flow;
	bool skipping = false; /* until this run of instructions ends */
	uint64_t pc = flow->entry;
	struct insn insn;

	while (may_go_on(flow, pc)) {
		if (is_reached(flow, pc, &pc)) {
			skipping = false;
			continue;
		}
		survey_decode(flow->survey, &insn, pc);
		if (!skipping && !insn.is_padding &&
		    insn.flow != FLOW_INVALID) {
			if (enter_gap(filler, pc))
				continue;
			skipping = true;
		}
		if (insn.flow == FLOW_JUMP && insn.when == WHEN_ALWAYS)
			skipping = false;
		pc += insn.length;
	}
}

/*
 * Could this be a function that only passes its call on through a pointer? No
 * frame would contradict one. It leaves the preserved registers alone.
 */
static bool may_be_stub(struct flow *flow, uint64_t pc)
{
	struct insn insn;

	for (int i = 0; i < MAX_STUB_LENGTH; i++, pc += insn.length) {
		survey_decode(flow->survey, &insn, pc);
		if (insn.flow == FLOW_CALL ||
		    insn_written(&insn) & ISA_PRESERVED)
			return false;
		if (insn.flow == FLOW_JUMP && insn.via == NO_REG &&
		    insn.target > flow->entry && insn.target < pc)
			return false;
		if (insn.flow == FLOW_JUMP && insn.when == WHEN_ALWAYS)
			break;
	}
	return true;
}

/* Is the address in one of the tables that the function jumps through? */
static bool is_in_own_table(struct flow *flow, uint64_t address)
{
	for (unsigned int i = 0; i < flow->table_count; i++) {
		uint64_t word;

		for (uint64_t at = flow->tables[i];
		     survey_spend(flow->survey, 1) &&
		     fwalk_read_constant(flow->survey->program, at, 8, &word) &&
		     word > flow->entry && word <= address;
		     at += 8) {
			if (word == address)
				return true;
		}
	}
	return false;
}

static uint64_t framed_end(const struct flow *flow, unsigned int *seen,
			   uint64_t end)
{
	for (; *seen < flow->block_count; ++*seen) {
		const struct block *block = flow_block(flow, *seen);

		if (block->status == REACHED && !block->foreign &&
		    block->assumption != ASSUME_RETURN &&
		    !state_is_frameless(&block->state) && block->address > end)
			end = block->address;
	}
	return end;
}

/*
 * With no symbol to say where the function ends, gaps are taken in the order of
 * their addresses. Past the last block that has the frame, a gap must be a place
 * that the program points to. The first that fails is where the function ends.
 */
static void fill_unnamed(const struct filler *filler)
{
	struct flow *flow = filler->flow;
	uint64_t pc = flow->entry, inner_end = pc;
	unsigned int seen = 0;
	struct insn insn;

	while (may_go_on(flow, pc) && !flow_is_outside(flow, pc)) {
		const struct cell *cell = survey_cell(flow->survey, pc);

		if (is_reached(flow, pc, &pc))
			continue;
		survey_decode(flow->survey, &insn, pc);
		if (!(cell->notes & NOTE_TAKEN) &&
		    (insn.is_padding || insn.flow == FLOW_INVALID)) {
			pc += insn.length;
			continue;
		}
		inner_end = framed_end(flow, &seen, inner_end);
		if (pc > inner_end &&
		    (!(cell->notes & NOTE_TAKEN) ||
		     (may_be_stub(flow, pc) && !is_in_own_table(flow, pc))))
			return;
		if (!enter_gap(filler, pc))
			return;
	}
}

/* Does the function jump to unknown places with its frame in place? */
static bool has_wild_frame(const struct flow *flow)
{
	for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
		if (source_of(&flow->jump_frames[i], NULL) == FROM_WILD_JUMP)
			return true;
	}
	return false;
}

void fwalk_gaps_fill(struct flow *flow)
{
	struct filler filler = { flow, NULL };

	if (flow->named) {
		filler.call_frame = find_call_frame(flow);
		fill_named(&filler);
	} else if (has_wild_frame(flow)) {
		fill_unnamed(&filler);
	}
}

/* Up to the next known function, a pointer may lead to a part of this one. */
void fwalk_gaps_note_labels(struct flow *flow)
{
	if (flow->named || !has_wild_frame(flow))
		return;
	for (uint64_t pc = flow->entry + 2; may_go_on(flow, pc); pc += 2) {
		struct cell *cell = survey_cell(flow->survey, pc);

		if (cell->marks & (MARK_BOUNDARY | MARK_CALLED) ||
		    cell->notes & NOTE_MAYBE_LABEL)
			break;
		cell_note(cell, NOTE_MAYBE_LABEL);
	}
}
