/* Running the hooks of a user's walker. */
#ifndef SETUP_H
#define SETUP_H

#include "lib/harness/walker.h"

/* The instructions that a hook may take before it is said to hang. */
#define SETUP_PATIENCE (UINT64_C(1) << 30)

/*
 * Gives it a heap, and runs its constructors and both hooks, as far as it has them.
 * They leave their state in the walker's target. Ends the run if one fails.
 */
void setup_walker(struct walker *walker, const struct task *task);

/* The same for the second alone, after the task's modules have changed. */
void setup_follow_modules(struct walker *walker, const struct task *task);

#endif
