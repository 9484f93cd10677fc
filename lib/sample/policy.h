/* libfwalk's skid policies, by name, and what they need to run. */
#ifndef POLICY_H
#define POLICY_H

#include "lib/sample/sample_walker.h"
#include "lib/sample/skid_model.h"

#define POLICY_COUNT 3

extern const struct policy {
	const char *name;
	fwalk_skid_policy *apply;
	bool needs_map;
} policies[POLICY_COUNT];

/* Ends the run unless there is a policy of that name. */
const struct policy *policy_find(const char *name);

/* Adds what `policy` needs to the walker's sampler, but for the budget. */
void policy_prepare(struct sample_walker *walker, const struct policy *policy,
		    size_t max_stack);

#define POLICY_USUAL_BUDGET UINT64_MAX

/* A sampler's budget at this skid, if the user `wanted` that one. */
uint32_t policy_budget(uint64_t wanted, struct skid_range range);

#endif
