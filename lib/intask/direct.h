/*
 * A direct walker: a walker file that is linked as a small program of its own, and
 * runs in a fork's area. So it can follow the task's pointers. `libgcc` is one.
 */
#ifndef DIRECT_H
#define DIRECT_H

#include "lib/intask/fork.h"

/* embed.S makes one, and the linker gathers them into a list. */
struct direct_walker {
	const char *name;
	const uint8_t *file, *file_end;
};

struct direct;

/* NULL if there is none of that name. */
const struct direct_walker *direct_find(const char *name);

/* Loads it into the fork's area, or ends the run. */
struct direct *direct_open(const struct direct_walker *walker,
			   struct fork *fork);

/*
 * After fork_begin(): runs its hooks if they are due, and gives it the task's
 * registers. Returns the address to call.
 */
uint64_t direct_prepare(struct direct *direct, const struct source *watchdog);

/* After that call has returned. Gives NULL, or what the walker did wrong. */
const char *direct_take_walk(const struct direct *direct, struct walk *walk);

#endif
