/* The mode `verify`: judges walkers at every step. */
#ifndef VERIFY_H
#define VERIFY_H

#include "lib/judge/judge.h"
#include "lib/task/task.h"

/* Judges all tasks, of which `first` is the first. */
void verify_run(struct task *first, const struct judge_config *config,
		size_t max_stack, bool judges_registers);

#endif
