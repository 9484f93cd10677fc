/* The mode `verify`: judges walkers at every step. */
#ifndef VERIFY_H
#define VERIFY_H

#include "lib/task/task.h"

struct verify_config {
	const char *const *walkers;
	size_t walker_count;
	size_t max_stack;
	size_t examples;
	bool log_steps;
};

void verify_run(struct task *task, const struct verify_config *config);

#endif
