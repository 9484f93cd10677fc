#include "lib/sample/policy.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/harness/tables.h"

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

void policy_prepare(struct fwalk_sampler *sampler, const struct policy *policy,
		    const struct walker *walker, const struct task *task,
		    size_t max_stack)
{
	sampler->walk = walker->walk;
	sampler->target = &walker->target;
	if (policy->needs_map) {
		sampler->map = tables_flow_map(&task->program);
		sampler->scratch =
			pool_take(fwalk_skid_scratch_size(max_stack));
	}
}
