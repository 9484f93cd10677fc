/* libfwalk's skid policies, by name, and what they need to run. */
#ifndef POLICY_H
#define POLICY_H

#include "lib/harness/walker.h"

#define POLICY_COUNT 3

extern const struct policy {
	const char *name;
	fwalk_skid_policy *apply;
	bool needs_map;
} policies[POLICY_COUNT];

/* Ends the run unless there is a policy of that name. */
const struct policy *policy_find(const char *name);

/* Adds to `sampler`, which starts out zeroed, what `policy` needs. */
void policy_prepare(struct fwalk_sampler *sampler, const struct policy *policy,
		    const struct walker *walker, const struct task *task,
		    size_t max_stack);

#endif
