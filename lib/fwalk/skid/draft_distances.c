/*
 * Works out each block's distances. They are lower bounds: a call counts as its
 * callee's shortest run, and a pointer's target as one instruction. Distances stop
 * at FAR, which bounds the number of sweeps.
 */
#include "draft.h"

struct sweep {
	struct draft *draft;
	/* For each function, an empty block that its wild jumps pass through. */
	struct map_block *hubs;
	bool changed;
};

static void shorten(struct sweep *sweep, uint8_t *distance,
		    unsigned int shorter)
{
	if (shorter < *distance) {
		*distance = (uint8_t)shorter;
		sweep->changed = true;
	}
}

/* `from` leads to `to`, in the same function, with `between` instructions between. */
static void relax(struct sweep *sweep, struct map_block *from,
		  struct map_block *to, unsigned int between)
{
	unsigned int steps = from->length + between;

	shorten(sweep, &to->from_entry, from->from_entry + steps);
	shorten(sweep, &to->from_return, from->from_return + steps);
	shorten(sweep, &from->to_return, to->to_return + steps);
	shorten(sweep, &from->to_exit, to->to_exit + steps);
	shorten(sweep, &from->to_leave, to->to_leave + steps);
}

static void relax_block(struct sweep *sweep, uint32_t number)
{
	const struct draft *draft = sweep->draft;
	struct map_block *blocks = draft->blocks, *block = &blocks[number];

	for (const struct item *item = draft->lists[number]; item;
	     item = item->next)
		relax(sweep, &blocks[item->block], block, 0);
	if (block->flags & BLOCK_AFTER_CALL)
		relax(sweep, block - 1, block,
		      block[-1].callee == NO_BLOCK ?
			      1 :
			      blocks[block[-1].callee].to_return);
	if (block->flags & BLOCK_WILD_TARGET)
		relax(sweep, &sweep->hubs[draft_function(draft, number)], block,
		      0);
	if (block->flags & BLOCK_WILD_JUMP)
		relax(sweep, block, &sweep->hubs[draft_function(draft, number)],
		      0);
}

static void relax_tails(struct sweep *sweep, uint32_t first)
{
	struct map_block *blocks = sweep->draft->blocks;

	for (const struct item *pair =
		     *draft_list(sweep->draft, first, LIST_TAILS);
	     pair; pair = pair->next->next) {
		struct map_block *from = &blocks[pair->block];
		struct map_block *to = &blocks[pair->next->block];

		shorten(sweep, &from->to_return, to->to_return + from->length);
		shorten(sweep, &from->to_exit, from->length);
		shorten(sweep, &from->to_leave, from->length);
		if (from->flags & FUNCTION_INDIRECT)
			shorten(sweep, &to->lead_in,
				from->from_entry + from->length);
	}
}

static void start_block(struct map_block *block)
{
	unsigned int flags = block->flags;
	bool exits = flags & (BLOCK_RETURNS | BLOCK_POINTER_TAIL);

	block->from_entry =
		flags & (BLOCK_ENTRY | BLOCK_TAIL_CALLED | BLOCK_LANDING) ? 0 :
									    FAR;
	block->from_return = flags & BLOCK_AFTER_CALL ? 0 : FAR;
	block->to_return =
		exits ? (uint8_t)(block->length + !(flags & BLOCK_RETURNS)) :
			FAR;
	block->to_exit = exits ? block->length : FAR;
	block->to_leave = exits || flags & (BLOCK_CALLS | FUNCTION_SWITCHES) ?
				  block->length :
				  FAR;
	block->lead_in = FAR;
}

/* A pointer's target may pass the call on, through another pointer. */
static void measure_relay(struct sweep *sweep)
{
	struct draft *draft = sweep->draft;

	draft->relay = FAR;
	for (uint32_t i = 0; i < draft->block_count; i++) {
		const struct map_block *block = &draft->blocks[i];

		if (block->flags & BLOCK_POINTER_TAIL &&
		    block->flags & FUNCTION_INDIRECT)
			shorten(sweep, &draft->relay,
				block->from_entry + block->length);
	}
}

void fwalk_draft_distances(struct draft *draft)
{
	uint32_t count = draft->block_count;
	struct sweep sweep = { draft,
			       draft_take(draft, draft->function_count,
					  sizeof(struct map_block)),
			       true };

	if (!sweep.hubs)
		return;
	for (uint32_t i = 0; i < draft->function_count; i++) {
		sweep.hubs[i].flags = sweep.hubs[i].length = 0;
		start_block(&sweep.hubs[i]);
	}
	for (uint32_t i = 0; i < count; i++)
		start_block(&draft->blocks[i]);
	/* Some distances spread best upward, and the others downward. */
	for (bool upward = true; sweep.changed; upward = !upward) {
		sweep.changed = false;
		for (uint32_t i = 0; i < draft->function_count; i++)
			relax_tails(&sweep, draft->first_blocks[i]);
		for (uint32_t i = 0; i < count; i++)
			relax_block(&sweep, upward ? i : count - 1 - i);
	}
	measure_relay(&sweep);
}
