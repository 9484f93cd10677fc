/*
 * A pointer may lead to thousands of functions. But a call to one matters only if
 * the latch lay inside that call, so we climb from the latch to the callers that
 * it can have returned to in the time, and guess among those.
 */
#include "search.h"

#define MAX_CLIMBERS 24

struct climb {
	struct search *search;
	int within;
	unsigned int count;
	struct climber {
		struct place function;
		int steps; /* the fewest from the latch until it returns */
	} climbers[MAX_CLIMBERS];
};

static void add_guess(struct search *search, struct place function)
{
	search_spend(search, COST_OF_CANDIDATE +
				     COST_OF_COMPARING * search->guess_count);
	for (unsigned int i = 0; i < search->guess_count; i++) {
		if (same_function(search->guesses[i], function))
			return;
	}
	if (search->guess_count == MAX_GUESSES)
		search->lacks_guesses = true;
	else
		search->guesses[search->guess_count++] = function;
}

static void add_family(struct search *search, struct place member)
{
	const struct fwalk_flow_map *map = place_map(member);
	struct map_list family =
		map_function_list(map, member.block, LIST_FAMILY);

	search->lacks_guesses |= block_has(member.block, FAMILY_CUT);
	while (!search->lacks_guesses && map_next(map, &family, &member.block))
		add_guess(search, member);
}

static void add_climber(struct climb *climb, struct place function, int steps)
{
	search_spend(climb->search,
		     COST_OF_LIST + COST_OF_COMPARING * climb->count);
	for (unsigned int i = 0; i < climb->count; i++) {
		if (same_function(climb->climbers[i].function, function) &&
		    climb->climbers[i].steps <= steps)
			return;
	}
	if (climb->count == MAX_CLIMBERS)
		climb->search->lacks_guesses = true;
	else
		climb->climbers[climb->count++] =
			(struct climber){ function, steps };
}

/* After `steps`, a function has returned to one of these blocks. */
static void come_back(struct climb *climb, const struct fwalk_module *module,
		      struct map_list callers, int steps)
{
	struct search *search = climb->search;
	struct place after = { .module = module };

	while (map_next(module->flow_map, &callers, &after.block) &&
	       steps + after.block->to_exit <= climb->within &&
	       !search->lacks_guesses &&
	       search_spend(search, COST_OF_CANDIDATE)) {
		int returned = steps + after.block->to_return;

		if (returned < climb->within ||
		    block_has(after.block, FUNCTION_INDIRECT))
			add_climber(climb, after, returned);
	}
}

static void come_back_by_pointer(struct climb *climb, int steps)
{
	for (const struct fwalk_module *module = climb->search->modules; module;
	     module = module->next) {
		const struct fwalk_flow_map *map = module->flow_map;

		if (map && search_spend(climb->search, COST_OF_CANDIDATE))
			come_back(climb, module,
				  map_list(map, STORED(map->block_count)),
				  steps);
	}
}

static void climb_within(struct search *search, int within)
{
	int by_pointer = within; /* the soonest that we have tried */
	struct climb climb;

	climb.search = search;
	climb.within = within;
	climb.count = 0;
	add_climber(&climb, search->latch.place, search->latch.to_return);
	for (unsigned int i = 0; i < climb.count && search->budget >= 0; i++) {
		struct place function = climb.climbers[i].function;
		int steps = climb.climbers[i].steps;
		bool is_indirect = block_has(function.block, FUNCTION_INDIRECT);

		search_spend(search, 2 * COST_OF_CANDIDATE);
		if (is_indirect)
			add_family(search, function);
		if (steps < within)
			come_back(&climb, function.module,
				  map_function_list(place_map(function),
						    function.block,
						    LIST_CALLERS),
				  steps);
		if (is_indirect && steps < by_pointer) {
			by_pointer = steps;
			come_back_by_pointer(&climb, steps);
		}
	}
}

void fwalk_search_guess(struct search *search, int steps)
{
	/* The guesses for a longer time include those for a shorter. */
	if (steps > search->guessed_within && !search->lacks_guesses) {
		search->guessed_within = steps;
		climb_within(search, steps);
	}
	search->incomplete |= search->lacks_guesses;
}
