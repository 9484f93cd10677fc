/* What a Linux program finds on its stack when it starts. */
#ifndef ENTRY_STACK_H
#define ENTRY_STACK_H

#include "lib/task/task.h"

/* Fills the top of the task's zeroed stack, or ends the run. Returns sp. */
uint64_t entry_stack_build(struct task *task, const struct bundle *bundle,
			   uint64_t loader_bias);

#endif
