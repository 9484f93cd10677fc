/*
 * The search behind the `corrected` policy. It goes backward from the interrupt,
 * a block at a time, for at most the bound on the skid. Each time that it passes
 * the latched instruction it has one possible history: some calls to take off the
 * late chain, and some returns to put back on it.
 *
 * The first pass looks only at the flow map, and is enough if all its histories
 * give the same callers. If they do not, a second pass undoes each instruction,
 * and drops the paths that the registers or the stack contradict.
 */
#ifndef FWALK_SEARCH_H
#define FWALK_SEARCH_H

#include "map.h"
#include "rewind.h"

/* What is charged to the budget: about the most instructions that each takes. */
#define COST_OF_PASS 400
#define COST_OF_UNDOING 345 /* one instruction */
#define COST_OF_REGISTER 90 /* each one more that it loads or stores */
#define COST_OF_POSITION 180
#define COST_OF_CALL 100 /* finding it, and what it may lead to */
#define COST_OF_CANDIDATE 60 /* for a position, or for a guess */
#define COST_OF_LIST 30
#define COST_OF_COMPARING 8 /* with one item */

#define MAX_POSITIONS 512
#define MAX_GUESSES 12

/* A block of one of the task's modules. Where `block` is NULL, there is none. */
struct place {
	const struct fwalk_module *module;
	const struct map_block *block;
};

/* How a path came to a block, from the one that ran after it. */
enum move {
	MOVE_DIRECT,
	MOVE_OVER_CALL, /* past unknown code that was called and has returned */
	MOVE_OVER_TAIL, /* past unknown code that ended in a tail call */
};

#define NO_POSITION UINT16_MAX

/* How a path backward has come to the end of a block. */
struct path {
	int left; /* the most instructions that can lie between the latch and there */
	/* The position that the newest undone return led to, or NO_POSITION. */
	uint16_t inside;
	uint16_t parent; /* the position that ran next */
	uint8_t kept; /* the late chain's entry for the newest call that is left */
	uint8_t guesses; /* of where a pointer led */
	uint8_t move;
};

struct position {
	struct place place;
	struct path path;
	uint8_t ran; /* the block's length, unless the interrupt came inside it */
	/* The second pass only. */
	bool undone;
	struct past past; /* at the block's top, once it is undone */
};

struct history {
	/* The latch's callers: `returned`, then the late chain from `kept` on. */
	uint64_t returned[FWALK_MAX_SKID];
	unsigned int returned_count;
	unsigned int kept;
	int score;
};

/* The latched instruction, and the fewest instructions from it. See map_block. */
struct origin {
	struct place place;
	int rest; /* to the end of its block */
	int to_return;
	int to_leave;
};

struct search {
	const struct fwalk_module *modules;
	const struct fwalk_chain *late;
	struct origin latch;
	int64_t budget; /* what is left of it; below 0 once it is exceeded */
	int relay; /* the least of all the maps' */
	bool lacks_map; /* for one of the modules */

	/* Of the pass in hand. */
	bool undoes; /* it is the second */
	bool found;
	bool ambiguous; /* two histories give different callers */
	bool incomplete; /* some way was not followed */
	uint64_t seen; /* a hash of the blocks in `positions` */
	unsigned int position_count;

	/* See fwalk_search_guess(). */
	int guessed_within;
	bool lacks_guesses;
	unsigned int guess_count;
	struct place guesses[MAX_GUESSES];

	struct history best;
	struct history other;
	struct fwalk_program program; /* see search_program() */
	struct rewinder rewinder;
	/* The first is the interrupt's. */
	struct position positions[MAX_POSITIONS];
};

static inline bool search_spend(struct search *search, unsigned int cost)
{
	search->budget -= cost;
	return search->budget >= 0;
}

static inline const struct fwalk_flow_map *place_map(struct place place)
{
	return place.module->flow_map;
}

static inline uint64_t module_code_start(const struct fwalk_module *module)
{
	return module->bias + STORED(module->flow_map->code_start);
}

/* A module's code as it runs, for fwalk_decode_in(). */
static inline const struct fwalk_program *
search_program(struct search *search, const struct fwalk_module *module)
{
	const struct fwalk_flow_map *map = module->flow_map;
	struct fwalk_program *program = &search->program;

	program->code = (struct fwalk_region){ module_code_start(module),
					       map_at(map, STORED(map->code)),
					       STORED(map->code_size) };
	program->has_zcm = map->has_zcm;
	program->jump_vectors = (struct fwalk_region){ 0 };
	return program;
}

static inline uint64_t place_address(struct place place)
{
	return module_code_start(place.module) + STORED(place.block->start);
}

static inline bool same_function(struct place a, struct place b)
{
	return a.block->function == b.block->function && a.module == b.module;
}

/* Finds the block that holds an address, and at which of its halfwords. */
static inline bool place_find(struct place *place, unsigned int *halfword,
			      const struct fwalk_module *module,
			      uint64_t address)
{
	for (; module; module = module->next) {
		const struct fwalk_flow_map *map = module->flow_map;
		uint64_t offset = map ? address - module_code_start(module) : 0;

		if (!map || offset >= STORED(map->code_size))
			continue;
		place->module = module;
		place->block = map_find(map, (uint32_t)offset);
		if (!place->block || offset % 2)
			return false;
		*halfword =
			((uint32_t)offset - STORED(place->block->start)) / 2;
		return true;
	}
	return false;
}

/* Likewise for an instruction, with how many of the block's come before it. */
static inline bool place_find_instruction(struct place *place,
					  unsigned int *before,
					  const struct fwalk_module *modules,
					  uint64_t address)
{
	unsigned int halfword;
	uint32_t starts;

	if (!place_find(place, &halfword, modules, address))
		return false;
	starts = STORED(place->block->starts);
	*before = count_bits(starts & ((1u << halfword) - 1));
	return starts >> halfword & 1;
}

/*
 * Two tests by distance. Each asks whether the task can have come from the latch to
 * the top of a block in `steps` instructions. First, through a call or a return:
 */
static inline bool may_cross(const struct origin *latch,
			     const struct map_block *block, int steps)
{
	return latch->to_leave + block->from_entry <= steps ||
	       latch->to_return + block->from_return <= steps;
}

/* Second, within the latch's own frame. No path is shorter than a shortest one. */
static inline bool may_stay(const struct origin *latch, struct place place,
			    int steps)
{
	const struct map_block *from = latch->place.block, *to = place.block;
	int gap = steps - latch->rest;

	return gap >= 0 && same_function(latch->place, place) &&
	       to->from_entry <= from->from_entry + from->length + gap &&
	       from->to_return <= from->length + gap + to->to_return;
}

/* How many of its instructions ran from the latch on, or -1 if it was not there. */
static inline int since_latch(const struct search *search,
			      const struct position *position)
{
	const struct origin *latch = &search->latch;
	int count = position->ran - (latch->place.block->length - latch->rest);

	return position->place.block == latch->place.block &&
			       position->place.module == latch->place.module &&
			       count <= position->path.left ?
		       count :
		       -1;
}

/* Whether the latch can lie before the top of a position's block. */
static inline bool goes_further(const struct search *search,
				const struct position *position)
{
	return position->path.left - position->ran >= search->latch.rest;
}

/* search.c: runs the passes from positions[0], and leaves the answer in `best`. */
void fwalk_search(struct search *search, const struct fwalk_memory *memory,
		  const struct fwalk_regs *regs);

/* ways.c: adds a position for each block that may have run before this one. */
void fwalk_search_go_back(struct search *search, unsigned int number);

/*
 * guesses.c: lists, of the functions that a pointer may lead to, those that the
 * task can have been in at the latch, or returned to within `steps` of it.
 */
void fwalk_search_guess(struct search *search, int steps);

#endif
