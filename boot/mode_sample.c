/* The modes that sample. */
#include "boot/modes.h"
#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/sample/policy.h"
#include "lib/sample/record.h"
#include "lib/sample/skid.h"
#include "lib/sample/trace.h"

static uint64_t sample_kernel, packed, stack_copy;
static uint64_t skid_budget = POLICY_USUAL_BUDGET;

BOOT_KEY(kernel_key, "kernel", .number = &sample_kernel, 0, 1);
BOOT_KEY(packed_key, "packed", .number = &packed, 0, 1);
BOOT_KEY(stack_copy_key, "stack-copy", .number = &stack_copy, 0,
	 LOG_MAX_STACK_COPY);
BOOT_KEY(budget_key, "skid-budget", .number = &skid_budget, 0, UINT32_MAX);

static const char *only_walker(const struct options *options)
{
	if (options->walker_count > 1)
		report_fatal(REPORT_USAGE, "%s takes one walker",
			     options->mode);
	return options->walker_count ? options->walkers[0] : "exact";
}

static void record(struct task *task, const struct options *options)
{
	struct record_config config = {
		.walker = only_walker(options),
		.max_stack = options->max_stack,
		.period = options->period,
		.skid = options->skid_count ? options->skids : NULL,
		.policy = options->skid_policy,
		.budget = skid_budget,
		.seed = options->seed,
		.packed = packed,
		.stack_copy = stack_copy,
		.kernel = sample_kernel,
	};

	if (options->skid_count > 1)
		report_fatal(REPORT_USAGE, "record takes one skid");
	if (sample_kernel && task->source->stepper)
		report_fatal(REPORT_USAGE,
			     "the stepper %s cannot step the supervisor",
			     task->source->stepper);
	record_run(task, &config);
}

BOOT_MODE(record_mode, .name = "record", .run = record, .prefer_pmu = true);

static void trace(struct task *task, const struct options *options)
{
	trace_run(task, only_walker(options), options->max_stack);
}

BOOT_MODE(trace_mode, .name = "trace", .run = trace);

static void skid(struct task *task, const struct options *options)
{
	static const struct skid_range usual[] = {
		{ 0, 0 }, { 1, 1 },   { 2, 2 },	  { 4, 4 },
		{ 8, 8 }, { 16, 16 }, { 32, 32 },
	};
	bool chosen = options->skid_count != 0;
	struct skid_config config = {
		.walker = only_walker(options),
		.max_stack = options->max_stack,
		.ranges = chosen ? options->skids : usual,
		.range_count = chosen ? options->skid_count : COUNT_OF(usual),
		.budget = skid_budget,
		.seed = options->seed,
		.period = options->period,
	};

	skid_run(task, &config);
}

BOOT_MODE(skid_mode, .name = "skid", .run = skid, .always_steps = true);
