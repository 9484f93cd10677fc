/*
 * Lists, from the flow map, the blocks that may have run just before a position.
 * The second pass tries the last one first, so guesses come early in the list.
 */
#include "search.h"

/* A call, and the functions that it can have led to. */
struct call {
	struct place site;
	struct place callee; /* none if it is unknown */
	bool by_pointer; /* so it can have led to the search's guesses too */
};

/* With no evidence to tell two paths apart, the shorter serves for both. */
static inline bool is_repeated(struct search *search, const struct path *path,
			       struct place place)
{
	uint64_t bit = 1ull
		       << (uintptr_t)place.block / sizeof(*place.block) % 64;
	const struct position *old = search->positions + search->position_count;

	if (!(search->seen & bit)) {
		search->seen |= bit;
		return false;
	}
	search_spend(search, COST_OF_COMPARING * search->position_count);
	while (--old != search->positions) {
		if (old->place.block == place.block &&
		    old->place.module == place.module &&
		    old->path.inside == path->inside &&
		    old->path.kept == path->kept &&
		    old->path.left >= path->left)
			return true;
	}
	return false;
}

static void add(struct search *search, const struct path *path,
		struct place place)
{
	const struct origin *latch = &search->latch;
	int before = path->left - place.block->length;
	struct position *position;

	if (!search_spend(search, COST_OF_CANDIDATE) ||
	    path->left < latch->rest ||
	    (place.block != latch->place.block &&
	     !may_cross(latch, place.block, before) &&
	     !may_stay(latch, place, before)) ||
	    (!search->undoes && is_repeated(search, path, place)))
		return;
	if (search->position_count == MAX_POSITIONS) {
		search->incomplete = true;
		return;
	}
	position = &search->positions[search->position_count++];
	position->place = place;
	position->path = *path;
	position->ran = place.block->length;
	position->undone = false;
}

static inline void add_all(struct search *search, const struct path *path,
			   struct place place, struct map_list list)
{
	const struct fwalk_flow_map *map = place_map(place);

	while (map_next(map, &list, &place.block) && search->budget >= 0)
		add(search, path, place);
}

/* The blocks that leave `function` in one way. LIST_TAILS: for `target` only. */
static inline void add_exits(struct search *search, const struct path *path,
			     struct place function, enum function_list way,
			     const struct place *target)
{
	const struct fwalk_flow_map *map = place_map(function);
	struct map_list list = map_function_list(map, function.block, way);
	const struct map_block *to;

	search_spend(search, COST_OF_LIST);
	if (way != LIST_TAILS) {
		add_all(search, path, function, list);
		return;
	}
	while (map_next(map, &list, &function.block) &&
	       map_next(map, &list, &to) &&
	       search_spend(search, 2 * COST_OF_COMPARING)) {
		if (to == target->block && function.module == target->module)
			add(search, path, function);
	}
}

static bool is_member(struct search *search, struct place function,
		      struct place callee)
{
	struct map_list family;

	if (!callee.block || callee.module != function.module)
		return false;
	family =
		map_function_list(place_map(callee), callee.block, LIST_FAMILY);
	while (map_next(place_map(callee), &family, &callee.block) &&
	       search_spend(search, 2 * COST_OF_COMPARING)) {
		if (callee.block->function == function.block->function)
			return true;
	}
	return false;
}

static void add_guessed_exits(struct search *search, struct path path,
			      const struct call *call, enum function_list way,
			      const struct place *target)
{
	fwalk_search_guess(search, path.left);
	if (way == LIST_RETURNS)
		path.guesses++;
	for (unsigned int i = search->guess_count;
	     i-- && search->budget >= 0;) {
		struct place guess = search->guesses[i];

		search_spend(search, COST_OF_LIST);
		if ((way != LIST_POINTER_TAILS ||
		     block_has(guess.block, FAMILY_POINTER_TAIL)) &&
		    !is_member(search, guess, call->callee))
			add_exits(search, &path, guess, way, target);
	}
}

/* The exits of every function that the call can have led to. */
static void add_call_exits(struct search *search, const struct path *path,
			   const struct call *call, enum function_list way,
			   const struct place *target)
{
	struct place member = call->callee;

	search_spend(search, 2 * COST_OF_LIST);
	if (call->by_pointer)
		add_guessed_exits(search, *path, call, way, target);
	if (member.block) {
		struct map_list family = map_function_list(
			place_map(member), member.block, LIST_FAMILY);

		search->incomplete |= block_has(member.block, FAMILY_CUT);
		while (map_next(place_map(member), &family, &member.block) &&
		       search->budget >= 0)
			add_exits(search, path, member, way, target);
	}
}

/* Past at least `length` instructions that a pointer led to. */
static inline struct path step_over(struct path path, enum move move,
				    int length)
{
	path.move = (uint8_t)move;
	path.left -= length;
	path.guesses++;
	return path;
}

static inline struct call call_at(struct place site)
{
	uint32_t callee = STORED(site.block->callee);
	struct call call = { site, { site.module, NULL }, true };

	if (callee != NO_BLOCK) {
		call.callee.block = &place_map(site)->block[callee];
		call.by_pointer =
			block_has(call.callee.block, FAMILY_POINTER_TAIL);
	}
	return call;
}

/* A call by pointer shows its callee if the pointer outlives the call. */
static void find_callee(struct search *search, struct call *call)
{
	const struct map_block *site = call->site.block;
	unsigned int last = block_previous(site, site->halfwords), halfword;
	struct place callee;
	struct insn insn;
	uint64_t address;

	search_spend(search, COST_OF_UNDOING);
	fwalk_decode_in(&insn, search_program(search, call->site.module),
			place_address(call->site) + 2 * last);
	if (fwalk_rewind_callee(&search->rewinder, &insn, &address) &&
	    place_find(&callee, &halfword, search->modules, address) &&
	    !halfword) {
		call->callee = callee;
		call->by_pointer = block_has(callee.block, FAMILY_POINTER_TAIL);
	}
}

/* The block follows a call, so a return may have led here. */
static __attribute__((noinline)) void
add_returns(struct search *search, const struct path *path, struct place here)
{
	struct call call =
		call_at((struct place){ here.module, here.block - 1 });
	struct path over = *path, inner = *path;

	search_spend(search, COST_OF_CALL);
	inner.inside = path->parent;
	if (search->undoes && !call.callee.block)
		find_callee(search, &call);
	if (!call.callee.block) {
		over = step_over(over, MOVE_OVER_CALL, 1);
		add(search, &over, call.site);
	} else if (!search->undoes) {
		/* Of a whole call, only its length matters to the first pass. */
		over.left -= call.callee.block->to_return;
		add(search, &over, call.site);
	}
	if ((!search->undoes || !call.callee.block) &&
	    search->latch.to_return > path->left)
		return;
	/* Code that has no map may have called the latch's function. */
	search->incomplete |= call.by_pointer && search->lacks_map;
	over = step_over(inner, MOVE_OVER_CALL, 1);
	if (call.by_pointer && over.left >= search->latch.to_leave)
		add_call_exits(search, &over, &call, LIST_POINTER_TAILS, NULL);
	add_call_exits(search, &inner, &call, LIST_RETURNS, NULL);
}

/* Finds the call that `path` is inside, and takes the path out of it. */
static bool leave_call(struct search *search, struct path *path,
		       struct place *site)
{
	unsigned int halfword;

	if (path->inside != NO_POSITION) {
		const struct position *after = &search->positions[path->inside];

		*site = after->place;
		site->block--;
		path->inside = after->path.inside;
		return true;
	}
	/* Only the outermost function has no caller to go back to. */
	if (path->kept >= search->late->count)
		return false;
	search_spend(search, COST_OF_CALL);
	if (place_find(site, &halfword, search->modules,
		       search->late->entry[path->kept++] - 2) &&
	    block_has(site->block, BLOCK_CALLS) &&
	    halfword + 1 == site->block->halfwords)
		return true;
	search->incomplete = true;
	return false;
}

/* The block is where a function is entered, by a call or by a tail call. */
static __attribute__((noinline)) void
add_entrances(struct search *search, const struct path *path, struct place here)
{
	/* The first pass has stepped over the calls that returned. */
	bool may_leave = search->undoes || path->inside == NO_POSITION;
	bool is_taken = block_has(here.block, BLOCK_TAKEN);
	int lead_in = is_taken && search->relay < here.block->lead_in ?
			      search->relay :
			      here.block->lead_in;
	struct path outer = *path, inner;
	struct place site;
	struct call call;

	search_spend(search, COST_OF_CALL);
	if (!leave_call(search, &outer, &site))
		return;
	call = call_at(site);
	if (may_leave &&
	    (call.callee.block ? call.callee.block == here.block :
				 block_has(here.block, BLOCK_ENTRY)))
		add(search, &outer, site);
	call.by_pointer &= block_has(here.block, FUNCTION_INDIRECT);
	if (block_has(here.block, BLOCK_TAIL_CALLED))
		add_call_exits(search, path, &call, LIST_TAILS, &here);
	if (call.by_pointer && is_taken)
		add_call_exits(search, path, &call, LIST_POINTER_TAILS, NULL);
	if (!call.by_pointer || path->left - lead_in < search->latch.to_leave)
		return;
	inner = step_over(*path, MOVE_OVER_TAIL, lead_in);
	add_call_exits(search, &inner, &call, LIST_POINTER_TAILS, NULL);
	outer = step_over(outer, MOVE_OVER_TAIL, lead_in);
	if (may_leave && !call.callee.block)
		add(search, &outer, site);
}

void fwalk_search_go_back(struct search *search, unsigned int number)
{
	const struct position *position = &search->positions[number];
	struct place here = position->place;
	const struct fwalk_flow_map *map = place_map(here);
	struct path path = position->path;

	path.parent = (uint16_t)number;
	path.move = MOVE_DIRECT;
	path.left -= position->ran;
	add_all(search, &path, here,
		map_list(map, (size_t)(here.block - map->block)));
	if (block_has(here.block, BLOCK_WILD_TARGET))
		add_exits(search, &path, here, LIST_WILD_JUMPS, NULL);
	if (search->latch.to_leave > path.left)
		return;
	search->incomplete |= block_has(here.block, BLOCK_LANDING);
	if (block_has(here.block, BLOCK_AFTER_CALL))
		add_returns(search, &path, here);
	if (block_has(here.block, BLOCK_ENTRY | BLOCK_TAIL_CALLED))
		add_entrances(search, &path, here);
}
