#include "boot/modes.h"

#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/sample/record.h"
#include "lib/sample/skid.h"
#include "lib/verify/verify.h"
#include "lib/walk/walker.h"

#define STEPPING_CHECKPOINT_INTERVAL 4096

static void run(struct task *task, const struct options *options)
{
	if (options->stepping) {
		task_start(task, STEPPING_CHECKPOINT_INTERVAL);
		while (task_advance(task, task->steps + 1))
			;
	} else {
		task_start(task, SOURCE_MAX_DISTANCE);
		task_advance(task, UINT64_MAX);
	}
}

static void verify(struct task *task, const struct options *options)
{
	const char *const usual[] = { walker_linux_names[0],
				      walker_linux_names[1], "frame", "exact" };
	bool chosen = options->walker_count != 0;
	struct verify_config config = {
		.walkers = chosen ? options->walkers : usual,
		.walker_count = chosen ? options->walker_count :
					 COUNT_OF(usual),
		.max_stack = options->max_stack,
		.examples = options->examples,
		.log_steps = options->log_steps,
	};

	verify_run(task, &config);
}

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
		.seed = options->seed,
	};

	if (options->skid_count > 1)
		report_fatal(REPORT_USAGE, "record takes one skid");
	record_run(task, &config);
}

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
		.seed = options->seed,
	};

	skid_run(task, &config);
}

const struct mode *modes_find(const char *name)
{
	static const struct mode modes[] = {
		{ .name = "run", .run = run },
		{ .name = "verify", .run = verify, .always_steps = true },
		{ .name = "record", .run = record, .prefer_pmu = true },
		{ .name = "skid", .run = skid, .always_steps = true },
	};

	for (size_t i = 0; i < COUNT_OF(modes); i++)
		if (strcmp(modes[i].name, name) == 0)
			return &modes[i];
	return NULL;
}
