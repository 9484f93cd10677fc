/* Lists, from the flow map, the instructions that may precede a position. */
#include "search.h"

#define MAX_TAIL_CALLEES 32

struct lister {
	struct search *search;
	const struct fwalk_flow_map *map;
	const struct position *position;
};

/* A function, and those that it reaches by tail calls. */
struct family {
	uint32_t entry[MAX_TAIL_CALLEES];
	unsigned int count;
	bool by_pointer; /* and any function that a pointer can lead to */
};

static void add(const struct lister *lister, uint32_t from, enum move move)
{
	struct search *search = lister->search;

	if (!fwalk_search_may_reach(
		    search, from, search->bound - lister->position->depth - 1))
		return;
	if (search->choice_count == MAX_CHOICES)
		search->incomplete = true;
	else
		search->choices[search->choice_count++] =
			(struct choice){ from, lister->position->depth,
					 (uint8_t)move };
}

/* Adds the `from` of each link of one kind. */
static void add_all(const struct lister *lister, const struct link *link,
		    enum way way, enum move move)
{
	for (; link; link = search_next(lister->search, link)) {
		if (link->way == way)
			add(lister, link->from, move);
	}
}

static bool is_member(const struct family *family, uint32_t entry)
{
	for (unsigned int i = 0; i < family->count; i++) {
		if (family->entry[i] == entry)
			return true;
	}
	return false;
}

static void join(const struct lister *lister, struct family *family,
		 uint32_t entry)
{
	if (entry == MAP_NOWHERE)
		family->by_pointer = true;
	else if (is_member(family, entry))
		return;
	else if (family->count == MAX_TAIL_CALLEES)
		lister->search->incomplete = true;
	else
		family->entry[family->count++] = entry;
}

static void gather(const struct lister *lister, struct family *family,
		   uint32_t callee)
{
	family->count = 0;
	family->by_pointer = false;
	join(lister, family, callee);
	for (unsigned int i = 0; i < family->count; i++) {
		for (const struct link *link =
			     map_first(lister->map, family->entry[i]);
		     link; link = search_next(lister->search, link)) {
			if (link->way == WAY_TAIL_TO)
				join(lister, family, link->other);
		}
	}
}

static bool by_pointer(const struct lister *lister, const struct family *family,
		       uint32_t entry)
{
	return family->by_pointer &&
	       map_head(lister->map, entry) & HEAD_INDIRECT;
}

/* The position follows a call: one of the callee's returns may have led here. */
static void add_returns(const struct lister *lister, uint32_t callee)
{
	struct family family;

	gather(lister, &family, callee);
	if (family.by_pointer)
		add_all(lister,
			map_link(lister->map, lister->map->pointer_returns),
			WAY_RETURN, MOVE_INTO_GUESS);
	for (unsigned int i = 0; i < family.count; i++) {
		if (!by_pointer(lister, &family, family.entry[i]))
			add_all(lister, map_first(lister->map, family.entry[i]),
				WAY_RETURN, MOVE_INTO_CALLEE);
	}
}

/* The tail calls in a list that the call we are inside can have led to. */
static void add_tail_calls(const struct lister *lister, const struct link *link,
			   const struct family *family)
{
	for (; link; link = search_next(lister->search, link)) {
		if (link->way == WAY_TAIL &&
		    (is_member(family, link->other) ||
		     by_pointer(lister, family, link->other)))
			add(lister, link->from, MOVE_PLAIN);
	}
}

/* The position is where a function is entered, by a call or by a tail call. */
static void add_entrances(const struct lister *lister)
{
	const struct fwalk_flow_map *map = lister->map;
	uint32_t at = lister->position->at, head = map_head(map, at);
	uint32_t caller = search_caller(lister->search, lister->position);
	const struct link *call =
		caller == MAP_NOWHERE ? NULL : map_find(map, caller, WAY_CALL);
	struct family family;

	if (!call) {
		/* Only the outermost function has no caller to go back to. */
		lister->search->incomplete |= caller != MAP_NOWHERE;
		return;
	}
	gather(lister, &family, call->other);
	add_tail_calls(lister, map_first(map, at), &family);
	if (head & HEAD_TAKEN && family.by_pointer)
		add_tail_calls(lister, map_link(map, map->pointer_tails),
			       &family);
	if (call->other == at ||
	    (call->other == MAP_NOWHERE && head & HEAD_ENTRY))
		add(lister, call->from, MOVE_TO_CALLER);
}

/* A call by pointer shows its callee if the pointer outlives the call. */
static uint32_t callee_of(const struct lister *lister, const struct link *call,
			  const struct past *past)
{
	const struct fwalk_flow_map *map = lister->map;
	struct insn insn;

	if (call->other != MAP_NOWHERE)
		return call->other;
	fwalk_decode(&insn, &map->code, map->code.address + call->from);
	if (insn.via == NO_REG || insn.index != NO_REG ||
	    !(ISA_PRESERVED & past->whole & REG_BIT(insn.via)))
		return MAP_NOWHERE;
	return map_place(map, past->reg[insn.via] + insn.target);
}

void fwalk_search_list_choices(struct search *search,
			       const struct position *position,
			       const struct past *past)
{
	const struct fwalk_flow_map *map = search->map;
	const struct lister lister = { search, map, position };
	uint32_t head = map_head(map, position->at);
	bool entered = head & HEAD_ENTRY;

	for (const struct link *link = map_first(map, position->at); link;
	     link = search_next(search, link)) {
		if (link->way == WAY_JUMP)
			add(&lister, link->from, MOVE_PLAIN);
		else if (link->way == WAY_TAIL)
			entered = true;
		else if (link->way == WAY_CALL && !(head & HEAD_ENTRY))
			add_returns(&lister, callee_of(&lister, link, past));
		else if (link->way == WAY_WILD_TARGET)
			add_all(&lister, map_first(map, link->other),
				WAY_WILD_JUMP, MOVE_PLAIN);
	}
	if (entered)
		add_entrances(&lister);
	if (head & HEAD_FALL)
		add(&lister, position->at - 2 * (head & HEAD_FALL), MOVE_PLAIN);
}
