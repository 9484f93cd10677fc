/* Running the hooks of a user's walker. */
#ifndef SETUP_H
#define SETUP_H

#include "lib/harness/walker.h"

/* Runs both hooks, which leave their state in the walker's target, or ends the run. */
void setup_walker(struct walker *walker, const struct task *task);

/* The same for the second alone, after the task's modules have changed. */
void setup_follow_modules(struct walker *walker, const struct task *task);

#endif
