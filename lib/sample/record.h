/* The mode `record`: takes a sample every `period` steps. */
#ifndef RECORD_H
#define RECORD_H

#include "lib/sample/skid_model.h"
#include "lib/task/task.h"

struct record_config {
	const char *walker;
	size_t max_stack;
	uint64_t period; /* 0 for the default */
	const struct skid_range *skid; /* NULL for none */
	const char *policy;
	uint64_t budget; /* see policy_budget() */
	uint64_t seed;
	bool packed;
	size_t stack_copy; /* the bytes of stack in a sample's snapshot; 0 for none */
	bool kernel; /* system calls are sampled too */
};

void record_run(struct task *first, const struct record_config *config);

#endif
