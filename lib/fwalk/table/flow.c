/* Spreads states along a function's edges until nothing changes. */
#include "flow.h"

static struct block *block_of_cell(const struct flow *flow, uint64_t address)
{
	unsigned int number = survey_cell(flow->survey, address)->block;

	return number < flow->block_count ? flow_block(flow, number) : NULL;
}

struct block *fwalk_flow_find(const struct flow *flow, uint64_t address)
{
	struct block *block = block_of_cell(flow, address);

	return block && block->address == address ? block : NULL;
}

static void queue(struct flow *flow, struct block *block)
{
	if (block->queued)
		return;
	block->queued = true;
	block->next_work = flow->work;
	flow->work = block;
}

/* Finds or makes the block that starts at `address`. NULL if it cannot. */
struct block *fwalk_flow_block(struct flow *flow, uint64_t address)
{
	struct block *old = block_of_cell(flow, address), *block;

	if (old && old->address == address)
		return old;
	if (flow->block_count == UINT16_MAX) {
		flow->abandoned = true;
		return NULL;
	}
	block = space_scratch(&flow->survey->space, sizeof(*block));
	if (!block) {
		flow->survey->error = FWALK_ERROR_NO_ROOM;
		return NULL;
	}
	block->address = block->end = address;
	block->status = UNREACHED;
	block->queued = block->is_guess = false;
	block->refuted = block->gap_tries = 0;
	survey_cell(flow->survey, address)->block =
		(uint16_t)flow->block_count++;

	/* The block that this one splits has yet to hand its state over. */
	if (old && old->status == REACHED && old->address < address &&
	    address < old->end)
		queue(flow, old);
	return block;
}

void fwalk_flow_reach(struct flow *flow, struct block *block,
		      const struct state *state, enum assumption assumption)
{
	if (state != &block->state)
		fwalk_state_copy(&block->state, state);
	block->status = REACHED;
	block->assumption = (uint8_t)assumption;
	block->blame = assumption ? block : NULL;
	queue(flow, block);
}

static void refute(struct flow *flow, struct block *block,
		   enum assumption assumption)
{
	flow->seen.contradicted = true;
	block->refuted |= (uint8_t)assumption;
}

/* The way to `at` is false. Refutes the likeliest of its assumptions. */
void fwalk_flow_contradict(struct flow *flow, const struct block *at)
{
	if (flow->refutes_nothing || flow->recording)
		return;
	if (at->foreign && at->foreign->is_guess) {
		refute(flow, at->foreign, ASSUME_FOREIGN);
	} else if (at->blame) {
		refute(flow, at->blame, at->blame->assumption);
	} else {
		flow->doubted = true;
		flow->abandoned |= flow->start.rank < RANK_CALLED;
	}
}

/*
 * The code at `at` takes the link register for its return address, which it is
 * not. If we have jumped into it, it is a function, and was entered as one.
 */
void fwalk_flow_contradict_link(struct flow *flow, const struct block *at)
{
	if (at->foreign && !flow->recording &&
	    !(at->blame && at->blame->assumption == ASSUME_GAP))
		refute(flow, at->foreign, ASSUME_FOREIGN);
	else
		fwalk_flow_contradict(flow, at);
}

/*
 * Of two paths that clash, which is the likelier to be false? Running on past a
 * call that never returns brings a frame to code that has none.
 */
static int likelihood_false(const struct block *at, const struct state *state)
{
	if (at->foreign && at->foreign->is_guess)
		return 4;
	if (!at->blame)
		return 0;
	if (at->blame->assumption != ASSUME_RETURN)
		return 3;
	return state_link_intact(state) ? 1 : 2;
}

static void join(struct flow *flow, struct block *block,
		 const struct block *from, const struct state *state,
		 enum edge edge)
{
	if (fwalk_states_clash(&block->state, state)) {
		int ours = likelihood_false(from, state);
		int theirs = likelihood_false(block, &block->state);

		if (edge == EDGE_RETURN && state_link_intact(&block->state))
			return; /* so the call does not return */
		fwalk_flow_contradict(flow, ours > theirs ? from : block);
		if ((ours || theirs) && !flow->refutes_nothing)
			return;
	}
	if (fwalk_state_meet(&block->state, state) && block->status == REACHED)
		queue(flow, block);
}

/* The code after a call waits, in case a surer way leads there too. */
static void arrive_after_call(struct flow *flow, struct block *block,
			      const struct block *from,
			      const struct state *state)
{
	if (block->refuted & ASSUME_RETURN)
		return;
	fwalk_state_copy(&block->state, state);
	block->foreign = from->foreign;
	/* With no symbol to say where the function ends, this may be past it. */
	if (!flow->named && block->state.rank > RANK_GAP)
		block->state.rank = RANK_GAP;
	if (block->status == UNREACHED) {
		block->status = TENTATIVE;
		block->next_tentative = flow->tentative;
		flow->tentative = block;
	}
}

static void arrive(struct flow *flow, struct block *block,
		   const struct block *from, const struct state *state)
{
	if (block->status == TENTATIVE &&
	    !fwalk_states_clash(&block->state, state)) {
		fwalk_state_meet(&block->state, state);
		state = &block->state;
	}
	fwalk_flow_reach(flow, block, state, ASSUME_NOTHING);
	block->blame = from->blame;
	block->foreign = flow->named && !flow_is_outside(flow, block->address) ?
				 NULL :
				 from->foreign;
}

/* Does the edge lead into the code of another function? */
static bool enters_foreign(const struct flow *flow, const struct block *from,
			   uint64_t to)
{
	return flow_is_outside(flow, to) &&
	       (!from->foreign || survey_cell(flow->survey, to)->marks &
					  (MARK_BOUNDARY | MARK_CALLED));
}

/*
 * A path that the compiler knows to be dead may run off the function's end, or
 * branch there. So may one that we have only assumed, if the end is not known.
 */
static bool may_be_dead(const struct flow *flow, const struct block *from,
			uint64_t to, enum edge edge)
{
	if (edge == EDGE_RETURN || from->state.link == NO_REG ||
	    flow->start.rank == RANK_GAP ||
	    (from->foreign && from->foreign->is_guess))
		return true;
	if (!flow->named)
		return edge != EDGE_JUMP || from->blame;
	return edge != EDGE_JUMP && (to == flow->end || to == from->end);
}

/* Is all that we know of the state as at a function's entry, and some unknown? */
static bool may_be_tail_call(const struct state *state, unsigned int marks)
{
	if (marks & MARK_FRAGMENT || fwalk_state_has_rule(state))
		return false;
	return state_sp_intact(state) ? !state_read(state, state->link) :
					state_link_intact(state);
}

static void enter_foreign(const struct survey *survey, struct block *block,
			  unsigned int marks, bool is_guess)
{
	struct state *state = &block->state;
	struct rule cfi = fwalk_shapes_rule(
		survey, survey_cell(survey, block->address)->cfi);

	/* Shared code whose CFI is that of a function cannot know our frame. */
	if (rule_is_entry(&cfi) && !state_sp_intact(state))
		state_set_flag(state, STATE_CFI_CURRENT, false);
	block->foreign = block;
	block->is_guess = is_guess;
	if (is_guess && state->rank > RANK_GAP)
		state->rank = RANK_GAP;
	if (marks & (MARK_FUNCTION | MARK_CALLED) && !(marks & MARK_FRAGMENT) &&
	    state->link == ISA_RA && !state_link_intact(state))
		state_write(state, ISA_RA, LINK_OF_CALLEE);
}

/* Without symbols: does a function or a label begin here, but for padding? */
static bool precedes_entry(struct survey *survey, uint64_t address)
{
	struct insn insn;

	for (; survey_covers(survey, address) && survey_spend(survey, 1);
	     address += insn.length) {
		const struct cell *cell = survey_cell(survey, address);

		if (cell->notes & NOTE_ENTRY ||
		    (cell->notes & (NOTE_TAKEN | NOTE_JOINED)) == NOTE_TAKEN)
			return true;
		survey_decode(survey, &insn, address);
		if (!insn.is_padding)
			break;
	}
	return false;
}

static bool ends_function(struct flow *flow, uint64_t after_call)
{
	const struct cell *cell = survey_cell(flow->survey, after_call);

	if (cell->marks & MARK_END)
		return true;
	if (flow->named || cell->notes & NOTE_RETURN_POINT ||
	    !precedes_entry(flow->survey, after_call))
		return false;
	flow->seen.may_resume = true; /* the sign may be false */
	return true;
}

void fwalk_flow_edge(struct flow *flow, const struct block *from,
		     struct state *state, uint64_t to, enum edge edge)
{
	unsigned int marks = survey_cell(flow->survey, to)->marks;
	bool foreign = enters_foreign(flow, from, to);
	bool is_guess = foreign && (may_be_dead(flow, from, to, edge) ||
				    may_be_tail_call(state, marks));
	struct block *block;

	if (!survey_spend(flow->survey, 1) ||
	    (edge == EDGE_RETURN && ends_function(flow, to)) ||
	    (is_guess && marks & MARK_CALLED))
		return;
	block = fwalk_flow_block(flow, to);
	if (!block || (foreign && block->refuted & ASSUME_FOREIGN))
		return;

	fwalk_state_simplify(state);
	if (block->status == REACHED) {
		join(flow, block, from, state, edge);
	} else if (edge == EDGE_RETURN && !foreign) {
		arrive_after_call(flow, block, from, state);
	} else {
		arrive(flow, block, from, state);
		if (foreign)
			enter_foreign(flow->survey, block, marks, is_guess);
	}
}

void fwalk_flow_solve(struct flow *flow)
{
	while (!flow->abandoned && !flow->survey->error) {
		struct block *block = flow->work;

		if (block) {
			flow->work = block->next_work;
			block->queued = false;
			fwalk_block_run(flow, block);
			continue;
		}
		block = flow->tentative;
		if (!block)
			return;
		flow->tentative = block->next_tentative;
		if (block->status == TENTATIVE)
			fwalk_flow_reach(flow, block, &block->state,
					 ASSUME_RETURN);
	}
}
