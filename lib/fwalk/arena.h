/*
 * The two ends of the caller's arena: results grow up from `used`, and scratch
 * space grows down from the top.
 */
#ifndef FWALK_ARENA_H
#define FWALK_ARENA_H

#include "fwalk.h"

struct space {
	struct fwalk_arena *arena;
	size_t low;
	size_t high;
};

static inline struct space space_open(struct fwalk_arena *arena)
{
	size_t high = arena->size & ~(size_t)7;

	return (struct space){ arena, arena->used < high ? arena->used : high,
			       high };
}

static inline bool space_fits(struct space *space, size_t size)
{
	size_t spare = space->high - space->low;

	if (size > spare)
		return false;
	if (space->arena->peak < space->arena->size - (spare - size))
		space->arena->peak = space->arena->size - (spare - size);
	return true;
}

/* Where the next result will go. Successive results are adjacent. */
static inline void *space_next(const struct space *space)
{
	return (char *)space->arena->base + space->low;
}

/* Memory for a result, or NULL. It is not cleared. */
static inline void *space_result(struct space *space, size_t size)
{
	void *result = space_next(space);

	if (!space_fits(space, size))
		return NULL;
	space->low += size;
	return result;
}

/* Scratch memory just below the last, or NULL. It is not cleared. */
static inline void *space_scratch(struct space *space, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (!space_fits(space, size))
		return NULL;
	space->high -= size;
	return (char *)space->arena->base + space->high;
}

/* Makes the results permanent. Without this, the arena is as it was. */
static inline void space_keep(const struct space *space)
{
	space->arena->used = (space->low + 7) & ~(size_t)7;
}

#endif
