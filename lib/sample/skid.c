/*
 * One stepping run serves all skids: every step is a latch for the steps that
 * follow, and the interrupt of each earlier latch whose window ends there.
 */
#include "lib/sample/skid.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/judge/module_steps.h"
#include "lib/log/log_format.h"
#include "lib/sample/policy.h"
#include "lib/sample/skid_score.h"
#include "lib/skip/skipper.h"

#define CHECKPOINT_INTERVAL 256

/*
 * A moment keeps this much more of the truth than a chain can hold, so that a
 * full chain that skips entries is still "missing" rather than "wrong".
 */
#define TRUTH_MARGIN 16

/* What the judge remembers of a recent step. */
struct moment {
	bool judged;
	uint64_t entries;
	uint64_t *truth;
	size_t depth;
	uint8_t distance[LOG_MAX_SKIDS]; /* its window's length at each skid */
};

/* One for each task. They share the scores. */
struct skid_task {
	const struct skid_config *config;
	struct stepper stepper;
	struct module_steps modules;
	struct skipper *skipper; /* NULL without a period */
	struct sample_walker walker;
	struct fwalk_sample sample;
	struct moment moments[SKID_WINDOWS];
	struct skid_score (*scores)[POLICY_COUNT];
};

static struct moment *moment_at(struct skid_task *one, uint64_t step)
{
	return &one->moments[step % SKID_WINDOWS];
}

static void remember(struct skid_task *one)
{
	const struct skid_config *config = one->config;
	const struct stepper *stepper = &one->stepper;
	struct moment *now = moment_at(one, stepper->step);

	now->judged = stepper->truth->judged;
	now->entries = stepper->task->entries;
	now->depth = smaller(stepper->truth->chain.count,
			     config->max_stack + TRUTH_MARGIN);
	memcpy(now->truth, stepper->truth->chain.entry,
	       now->depth * sizeof(uint64_t));
	for (size_t i = 0; i < config->range_count; i++)
		now->distance[i] = (uint8_t)skid_draw(
			config->ranges[i], config->seed, stepper->step);
}

/* Takes the interrupt of the window that opened `distance` steps ago. */
static void interrupt(struct skid_task *one, size_t range, uint32_t distance)
{
	uint64_t step = one->stepper.step;
	const struct moment *then = moment_at(one, step - distance);
	const struct moment *now = moment_at(one, step);
	const struct skid_window window = {
		.task = one->stepper.task->number,
		.step = step - distance,
		.layout = one->stepper.task->view.module_version,
		.distance = distance,
		.valid = then->entries == now->entries,
		.at_latch = { then->truth, then->depth, NULL },
		.at_interrupt = { now->truth, now->depth, NULL },
	};
	/* All that a policy is told: neither the distance nor any truth. */
	const struct fwalk_latch latch = {
		.address = then->truth[0],
		.valid = window.valid,
		.max_skid = one->config->ranges[range].most,
	};

	for (size_t i = 0; i < POLICY_COUNT; i++) {
		struct skid_score *score = &one->scores[range][i];
		uint64_t start;

		if (!then->judged || !now->judged) {
			score->unjudged++;
			continue;
		}
		start = cpu_meter();
		policies[i].apply(&one->walker.sampler, &latch,
				  &one->stepper.task->context.regs,
				  &one->sample);
		skid_score_add(score, &window, &one->sample,
			       meter_since(start));
	}
}

static void close_windows(struct skid_task *one, size_t range)
{
	struct skid_range skid = one->config->ranges[range];
	uint64_t step = one->stepper.step;

	one->walker.sampler.budget = policy_budget(one->config->budget, skid);
	for (uint32_t distance = skid.least;
	     distance <= skid.most && distance <= step; distance++)
		if ((step - distance) % (one->config->period ?: 1) == 0 &&
		    moment_at(one, step - distance)->distance[range] ==
			    distance)
			interrupt(one, range, distance);
}

/* The next step that is a latch, or in the window of one. */
static uint64_t next_wanted(const struct skid_task *one)
{
	const struct skid_config *config = one->config;
	uint64_t step = one->stepper.step, since = step % config->period;

	for (size_t i = 0; i < config->range_count; i++)
		if (since < config->ranges[i].most)
			return step + 1;
	return step - since + config->period;
}

static void skipped(void *context, uint64_t pc, uint64_t steps)
{
	struct skid_task *one = context;

	module_steps_add(&one->modules, &one->stepper.task->view, pc, steps);
}

static struct skid_task *new_skid_task(struct task *task,
				       const struct skid_config *config)
{
	struct skid_task *one = pool_take_zeroed(sizeof(*one));

	one->config = config;
	sample_walker_open(&one->walker, config->walker, task,
			   config->max_stack);
	for (size_t i = 0; i < POLICY_COUNT; i++)
		policy_prepare(&one->walker, &policies[i], config->max_stack);
	one->sample.chain = walker_new_chain(config->max_stack);
	for (size_t i = 0; i < SKID_WINDOWS; i++)
		one->moments[i].truth = pool_take(
			(config->max_stack + TRUTH_MARGIN) * sizeof(uint64_t));
	stepper_init(&one->stepper, task);
	if (config->period)
		one->skipper = skipper_open(
			&one->stepper,
			(struct skipper_client){ .context = one,
						 .skipped = skipped },
			CHECKPOINT_INTERVAL);
	return one;
}

void skid_run(struct task *first, const struct skid_config *config)
{
	struct skid_score(*scores)[POLICY_COUNT] =
		pool_take_zeroed(config->range_count * sizeof(*scores));
	struct skid_task *all[TASK_MAX];

	task_each(task, first) {
		all[task->number] = new_skid_task(task, config);
		all[task->number]->scores = scores;
	}
	task_start(first, config->period ? SKIPPER_CHECKPOINT_INTERVAL :
					   CHECKPOINT_INTERVAL);
	for (struct task *task = first; task; task = task_schedule(task)) {
		struct skid_task *one = all[task->number];

		if (!stepper_next(&one->stepper))
			continue;
		remember(one);
		module_steps_add(&one->modules, &task->view,
				 task->context.regs.pc, 1);
		sample_walker_update(&one->walker, task);
		for (size_t range = 0; range < config->range_count; range++)
			close_windows(one, range);
		if (one->skipper)
			skipper_run(one->skipper, next_wanted(one));
	}
	for (size_t range = 0; range < config->range_count; range++)
		for (size_t i = 0; i < POLICY_COUNT; i++)
			skid_score_log(&scores[range][i], config->ranges[range],
				       &policies[i],
				       policy_budget(config->budget,
						     config->ranges[range]),
				       config->period);
	task_each(task, first) {
		module_steps_log(&all[task->number]->modules, task->number);
		sample_walker_log(&all[task->number]->walker);
	}
}
