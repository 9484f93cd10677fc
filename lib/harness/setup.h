/* Running the init hook of a user's walker. */
#ifndef SETUP_H
#define SETUP_H

#include "lib/harness/walker.h"

/* Returns the state that the hook has made for this task, or ends the run. */
void *setup_walker(const struct walker_kind *kind, const struct task *task,
		   const struct fwalk_memory *memory);

#endif
