/*
 * Rules out the instructions that the task cannot have got to from the latch in
 * the time. Without this, a call by pointer sends the search into every function
 * whose address is taken.
 */
#include "search.h"

#define MAX_LEFT 64

/* The functions that may have returned since the latch, and how soon. */
struct climb {
	struct search *search;
	struct {
		uint32_t entry;
		unsigned int steps;
	} left[MAX_LEFT];
	unsigned int count;
};

/* Functions share bits, so the set errs only by holding too many. */
static unsigned int bit_of(uint32_t entry)
{
	return entry * 0x9e3779b1u >> 22;
}

static void leave(struct climb *climb, uint32_t entry, unsigned int steps)
{
	if (steps > climb->search->bound)
		return;
	for (unsigned int i = 0; i < climb->count; i++) {
		if (climb->left[i].entry == entry &&
		    climb->left[i].steps <= steps)
			return;
	}
	if (entry >= OWNER_SHARED || climb->count == MAX_LEFT) {
		climb->search->reach = REACH_ANYWHERE;
		return;
	}
	climb->left[climb->count].entry = entry;
	climb->left[climb->count++].steps = steps;
}

/* After `steps`, a callee has returned: to these calls, or past these tail calls. */
static void come_back(struct climb *climb, const struct link *link,
		      unsigned int steps)
{
	struct search *search = climb->search;
	const struct fwalk_flow_map *map = search->map;

	for (; link; link = search_next(search, link)) {
		if (link->way == WAY_TAIL) {
			leave(climb, link->other, steps);
		} else if (link->way == WAY_CALL) {
			uint32_t owner = map->node[link->from / 2].owner;

			search->callers[bit_of(owner) / 64] |=
				1ull << bit_of(owner) % 64;
			leave(climb, owner,
			      steps + map->node[link->other / 2].to_return);
		}
	}
}

static void find_callers(struct search *search)
{
	const struct fwalk_flow_map *map = search->map;
	const struct node *latch = &map->node[search->latch / 2];
	unsigned int by_pointer = FAR; /* the soonest that we have tried */
	struct climb climb;

	climb.search = search;
	climb.count = 0;
	search->reach = REACH_CALLERS;
	for (unsigned int i = 0; i < CALLER_WORDS; i++)
		search->callers[i] = 0;
	leave(&climb, latch->owner, latch->to_return);
	for (unsigned int i = 0;
	     i < climb.count && search->reach == REACH_CALLERS; i++) {
		uint32_t entry = climb.left[i].entry;
		unsigned int steps = climb.left[i].steps;

		for (const struct link *link = map_first(map, entry); link;
		     link = search_next(search, link)) {
			if (link->way == WAY_CALLERS)
				come_back(&climb, map_link(map, link->from),
					  steps);
			else if (link->way == WAY_TAIL)
				leave(&climb, link->other, steps);
		}
		if (map_head(map, entry) & HEAD_TAKEN && steps < by_pointer) {
			by_pointer = steps;
			come_back(&climb, map_link(map, map->pointer_calls),
				  steps);
			come_back(&climb, map_link(map, map->pointer_tails),
				  steps);
		}
	}
}

bool fwalk_search_may_reach(struct search *search, uint32_t at,
			    unsigned int steps)
{
	const struct node *node = &search->map->node[at / 2];
	const struct node *latch = &search->map->node[search->latch / 2];

	/* Its function was entered since the latch, or is the latch's... */
	if (node->from_entry < steps || node->owner == latch->owner ||
	    node->owner >= OWNER_SHARED || latch->owner >= OWNER_SHARED)
		return true;
	/* ...or was returned to. */
	if (latch->to_return > steps)
		return false;
	if (search->reach == REACH_UNKNOWN)
		find_callers(search);
	return search->reach == REACH_ANYWHERE ||
	       search->callers[bit_of(node->owner) / 64] >>
			       bit_of(node->owner) % 64 &
		       1;
}
