/* The mode `skid`: judges every policy at every skid. */
#ifndef SKID_H
#define SKID_H

#include "lib/sample/skid_model.h"
#include "lib/task/task.h"

struct skid_config {
	const char *walker;
	size_t max_stack;
	const struct skid_range *ranges;
	size_t range_count;
	uint64_t budget; /* see policy_budget() */
	uint64_t seed;
	uint64_t period; /* only its multiples are latched, unless it is 0 */
};

void skid_run(struct task *first, const struct skid_config *config);

#endif
