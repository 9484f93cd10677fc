/* What a Linux program finds on its stack when it starts. */
#ifndef ENTRY_STACK_H
#define ENTRY_STACK_H

#include "lib/task/task.h"

/* Whether `framewalk build` has linked the program with newlib. */
bool entry_stack_is_newlib(const struct elf *elf);

/* Fills the top of the task's zeroed stack, or ends the run. Returns sp. */
uint64_t entry_stack_build(struct task *task, struct bundle_part arguments);

#endif
