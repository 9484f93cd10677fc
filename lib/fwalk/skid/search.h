/*
 * The search behind the `corrected` policy. It walks backward from the
 * interrupt along every way that control can have come, for at most the bound
 * on the skid. Each time that it passes the latched instruction it has one
 * possible history: some calls to take off the late chain, and some returns to
 * put back on it.
 */
#ifndef FWALK_SEARCH_H
#define FWALK_SEARCH_H

#include "map.h"
#include "rewind.h"

/* The work allowed for one sample. Looking at a link costs 1. */
#define SEARCH_BUDGET 16384
#define COST_OF_UNDOING 8

#define MAX_CHOICES 1024
#define CALLER_WORDS (1024 / 64)

struct history {
	/* The latch's callers: `returned`, then the late chain from `kept` on. */
	uint32_t returned[FWALK_MAX_SKID];
	unsigned int returned_count;
	unsigned int kept;
	int score;
};

/* Where a path has got to. */
struct position {
	uint32_t at;
	uint8_t guesses; /* how many moves were MOVE_INTO_GUESS */
	uint8_t depth; /* instructions undone */
	uint8_t kept; /* the late chain's entry for the newest call that is left */
	uint8_t returned; /* the newest undone return: its depth, or 0 for none */
};

enum move {
	MOVE_PLAIN,
	MOVE_INTO_CALLEE, /* undoes a return */
	MOVE_INTO_GUESS, /* likewise, of one of the many that a pointer may lead to */
	MOVE_TO_CALLER, /* undoes a call */
};

/* An instruction that may have run before the position at `depth`. */
struct choice {
	uint32_t from;
	uint8_t depth;
	uint8_t move;
};

struct search {
	const struct fwalk_flow_map *map;
	const struct fwalk_chain *late;
	uint32_t latch;
	unsigned int bound;
	int budget;

	/* The current path. Entries are by depth, so backing up undoes nothing. */
	struct rewinder rewinder;
	struct fork {
		struct position position;
		struct past past;
	} forks[FWALK_MAX_SKID];
	struct undone_return {
		uint32_t to;
		uint8_t older;
	} returns[FWALK_MAX_SKID + 1];
	struct choice choices[MAX_CHOICES];
	unsigned int choice_count;

	/* The functions that the task can have returned to since the latch. */
	enum {
		REACH_UNKNOWN,
		REACH_CALLERS,
		REACH_ANYWHERE
	} reach;
	uint64_t callers[CALLER_WORDS];

	struct history best;
	struct history other;
	bool found;
	bool ambiguous; /* two histories give different callers */
	bool incomplete; /* some way was not followed */
};

/* The return address of the call that `position` is inside, or MAP_NOWHERE. */
static inline uint32_t search_caller(const struct search *search,
				     const struct position *position)
{
	if (position->returned)
		return search->returns[position->returned].to;
	if (position->kept >= search->late->count)
		return MAP_NOWHERE;
	return map_place(search->map, search->late->entry[position->kept]);
}

static inline const struct link *search_next(struct search *search,
					     const struct link *link)
{
	return --search->budget > 0 ? map_link(search->map, link->next) : NULL;
}

/* reach.c: false if `steps` instructions cannot lead from the latch to `at`. */
bool fwalk_search_may_reach(struct search *search, uint32_t at,
			    unsigned int steps);

/* search.c */
void fwalk_search(struct search *search, const struct fwalk_memory *memory,
		  const struct fwalk_regs *regs);

/* choices.c: adds the instructions that may have run just before. */
void fwalk_search_list_choices(struct search *search,
			       const struct position *position,
			       const struct past *past);

#endif
