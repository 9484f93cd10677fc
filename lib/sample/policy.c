#include "lib/sample/policy.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/harness/tables.h"

/* The usual budget, in instructions, grows with the bound on the skid. */
#define BUDGET_PER_STEP 2500
#define LEAST_STEPS 8

const struct policy policies[POLICY_COUNT] = {
	{ "mixed", fwalk_skid_mixed, false },
	{ "interrupt", fwalk_skid_interrupt, false },
	{ "corrected", fwalk_skid_corrected, true },
};

const struct policy *policy_find(const char *name)
{
	for (size_t i = 0; i < POLICY_COUNT; i++)
		if (strcmp(policies[i].name, name) == 0)
			return &policies[i];
	report_fatal(REPORT_USAGE, "there is no skid policy named %s", name);
}

void policy_prepare(struct sample_walker *walker, const struct policy *policy,
		    size_t max_stack)
{
	if (!policy->needs_map)
		return;
	walker->guarded.walker.has_flow_maps = true;
	tables_update(&walker->guarded.walker, walker->task);
	walker->sampler.scratch = pool_take(fwalk_skid_scratch_size(max_stack));
}

uint32_t policy_budget(uint64_t wanted, struct skid_range range)
{
	uint32_t steps = range.most > LEAST_STEPS ? range.most : LEAST_STEPS;

	return wanted == POLICY_USUAL_BUDGET ? BUDGET_PER_STEP * steps :
					       (uint32_t)wanted;
}
