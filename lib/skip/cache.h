/*
 * Copies of a task's instructions, which run in user mode on its own registers and
 * memory. A block is the copy of a run of points, up to a branch:
 *
 *	take its length from the budget, and stop if that is used up
 *	the instructions, with any address that they take from the pc written out
 *	a stub for each way on: a breakpoint, which later becomes a jump to a block
 *
 * A call, a return or an indirect jump goes through a routine instead, which looks
 * its way up in a table. Any trap ends the run, and its address tells the point.
 */
#ifndef CACHE_H
#define CACHE_H

#include "lib/skip/layout.h"
#include "lib/skip/points.h"
#include "lib/task/task.h"

/* A place where the copy may stop. */
struct cache_exit {
	struct point *point;
	uint64_t target; /* of an EXIT_BRANCH */
	uint32_t offset;
	enum cache_exit_kind {
		/* Before the point's instruction. */
		EXIT_TRAP, /* it has faulted, or the budget is used up */
		EXIT_END, /* a stub, since the block before has ended */
		/* After it. */
		EXIT_BRANCH, /* a stub */
		EXIT_ROUTINE, /* a routine has not found its way */
	} kind : 8;
	uint8_t unused; /* steps that its block took from the budget, and has not run */
	uint8_t scratch; /* the register whose value is in the state, or 0 */
};

struct cache {
	uint8_t *memory; /* as layout.h has it */
	size_t size, used;
	struct cache_exit *exits; /* in the order of their offsets */
	size_t exit_count, exit_capacity;
	size_t edge_count;
};

/* What the cache takes for each point, on average, besides CACHE_CODE. */
#define CACHE_CODE_PER_POINT 48
#define CACHE_EXITS_PER_POINT 2

#define CACHE_MAX_CALLS ((CACHE_EDGES - CACHE_CALLS) / CALL_SIZE)

/* Maps it into the task, with room for about that many points. Clear it next. */
void cache_open(struct cache *cache, struct task *task, size_t points);
void cache_clear(struct cache *cache);

/* Whether it has to be cleared before another block or edge is added. */
bool cache_is_full(const struct cache *cache);

static inline struct cache_state *cache_state(const struct cache *cache)
{
	return (struct cache_state *)cache->memory;
}

/* Makes a stub jump to the block of `to`. */
void cache_link(struct cache *cache, const struct cache_exit *stub,
		const struct point *to);

/* Lets the routines find that block. */
void cache_add_edge(struct cache *cache, uint32_t tag, const struct point *to);

/* How a run has ended. The task's registers are its own again, with its own pc. */
struct cache_stop {
	const struct cache_exit *exit;
	uint64_t steps;
	const struct cache_call *calls; /* the oldest first */
	size_t call_count;
};

/* Runs at most `budget` steps, and adds those of each module to the state's. */
struct cache_stop cache_run(struct cache *cache, struct task *task,
			    const struct point *from, uint64_t budget);

/* The point that made one of a stop's calls. */
struct point *cache_caller(const struct cache *cache,
			   const struct cache_call *call);

#endif
