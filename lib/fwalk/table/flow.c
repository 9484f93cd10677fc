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
	block->queued = false;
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

void fwalk_flow_contradict(struct flow *flow, struct block *blame)
{
	if (flow->refutes_nothing || flow->recording)
		return;
	if (!blame) {
		flow->doubted = true;
		if (flow_block(flow, 0)->state.rank < RANK_CALLED)
			flow->abandoned = true;
		return;
	}
	flow->contradicted = true;
	blame->refuted |= blame->assumption;
}

/*
 * Of two paths that clash, which is the likelier to be false? Running on past a
 * call that never returns brings a frame to code that has none.
 */
static int likelihood_false(const struct block *blame,
			    const struct state *state)
{
	if (!blame)
		return 0;
	if (blame->assumption != ASSUME_RETURN)
		return 3;
	return state_link_intact(state) ? 1 : 2;
}

static void join(struct flow *flow, struct block *block, struct block *blame,
		 const struct state *state, bool after_call)
{
	if (fwalk_states_clash(&block->state, state)) {
		if (after_call && state_link_intact(&block->state))
			return; /* so the call does not return */
		if (likelihood_false(blame, state) <=
		    likelihood_false(block->blame, &block->state))
			blame = block->blame;
		fwalk_flow_contradict(flow, blame);
		if (blame && !flow->refutes_nothing)
			return;
	}
	if (fwalk_state_meet(&block->state, state) && block->status == REACHED)
		queue(flow, block);
}

/* The code after a call waits, in case a surer way leads there too. */
static void arrive_after_call(struct flow *flow, struct block *block,
			      const struct state *state)
{
	if (block->refuted & ASSUME_RETURN)
		return;
	fwalk_state_copy(&block->state, state);
	/* With no symbol to say where the function ends, this may be past it. */
	if (!flow->named && block->state.rank > RANK_GAP)
		block->state.rank = RANK_GAP;
	if (block->status == UNREACHED) {
		block->status = TENTATIVE;
		block->next_tentative = flow->tentative;
		flow->tentative = block;
	}
}

void fwalk_flow_edge(struct flow *flow, struct block *from, struct state *state,
		     uint64_t to, bool after_call)
{
	unsigned int marks = survey_cell(flow->survey, to)->marks;
	bool foreign = marks & MARK_FUNCTION && to != flow->entry;
	struct block *block;

	if (!survey_spend(flow->survey, 1) ||
	    (after_call && marks & MARK_END) ||
	    (marks & MARK_CALLED && flow_is_outside(flow, to)))
		return;
	block = fwalk_flow_block(flow, to);
	if (!block || (foreign && block->refuted & ASSUME_FOREIGN))
		return;

	fwalk_state_simplify(state);
	if (block->status == REACHED) {
		join(flow, block, from->blame, state, after_call);
	} else if (foreign) {
		fwalk_flow_reach(flow, block, state, ASSUME_FOREIGN);
	} else if (after_call) {
		arrive_after_call(flow, block, state);
	} else {
		if (block->status == TENTATIVE &&
		    !fwalk_states_clash(&block->state, state)) {
			fwalk_state_meet(&block->state, state);
			state = &block->state;
		}
		fwalk_flow_reach(flow, block, state, ASSUME_NOTHING);
		block->blame = from->blame;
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
