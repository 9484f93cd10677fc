/*
 * One stepping run serves all skids: every step is a latch for the steps that
 * follow, and the interrupt of each earlier latch whose window ends there.
 */
#include "lib/sample/skid.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_format.h"
#include "lib/sample/policy.h"
#include "lib/sample/skid_score.h"
#include "lib/harness/stepper.h"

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
struct contest {
	const struct skid_config *config;
	struct stepper stepper;
	struct walker walker;
	struct fwalk_sampler sampler;
	struct fwalk_sample sample;
	struct moment moments[SKID_WINDOWS];
	struct skid_score (*scores)[POLICY_COUNT];
};

static struct moment *moment_at(struct contest *contest, uint64_t step)
{
	return &contest->moments[step % SKID_WINDOWS];
}

static void remember(struct contest *contest)
{
	const struct skid_config *config = contest->config;
	const struct stepper *stepper = &contest->stepper;
	struct moment *now = moment_at(contest, stepper->step);

	now->judged = stepper->judged;
	now->entries = stepper->task->entries;
	now->depth =
		smaller(stepper->truth.count, config->max_stack + TRUTH_MARGIN);
	memcpy(now->truth, stepper->truth.entry, now->depth * sizeof(uint64_t));
	for (size_t i = 0; i < config->range_count; i++)
		now->distance[i] = (uint8_t)skid_draw(
			config->ranges[i], config->seed, stepper->step);
}

/* Takes the interrupt of the window that opened `distance` steps ago. */
static void interrupt(struct contest *contest, size_t range, uint32_t distance)
{
	uint64_t step = contest->stepper.step;
	const struct moment *then = moment_at(contest, step - distance);
	const struct moment *now = moment_at(contest, step);
	const struct skid_window window = {
		.task = contest->stepper.task->number,
		.step = step - distance,
		.distance = distance,
		.valid = then->entries == now->entries,
		.at_latch = { then->truth, then->depth, NULL },
		.at_interrupt = { now->truth, now->depth, NULL },
	};
	/* All that a policy is told: neither the distance nor any truth. */
	const struct fwalk_latch latch = {
		.address = then->truth[0],
		.valid = window.valid,
		.max_skid = contest->config->ranges[range].most,
	};

	for (size_t i = 0; i < POLICY_COUNT; i++) {
		struct skid_score *score = &contest->scores[range][i];
		uint64_t start;

		if (!then->judged || !now->judged) {
			score->unjudged++;
			continue;
		}
		start = cpu_meter();
		policies[i].apply(&contest->sampler, &latch,
				  &contest->stepper.task->context.regs,
				  &contest->sample);
		skid_score_add(score, &window, &contest->sample,
			       meter_since(start));
	}
}

static void close_windows(struct contest *contest, size_t range)
{
	struct skid_range skid = contest->config->ranges[range];
	uint64_t step = contest->stepper.step;

	for (uint32_t distance = skid.least;
	     distance <= skid.most && distance <= step; distance++)
		if (moment_at(contest, step - distance)->distance[range] ==
		    distance)
			interrupt(contest, range, distance);
}

static struct contest *new_contest(struct task *task,
				   const struct skid_config *config)
{
	struct contest *contest = pool_take_zeroed(sizeof(*contest));

	contest->config = config;
	walker_open(&contest->walker, config->walker, task);
	for (size_t i = 0; i < POLICY_COUNT; i++)
		policy_prepare(&contest->sampler, &policies[i],
			       &contest->walker, task, config->max_stack);
	contest->sample.chain = walker_new_chain(config->max_stack);
	for (size_t i = 0; i < SKID_WINDOWS; i++)
		contest->moments[i].truth = pool_take(
			(config->max_stack + TRUTH_MARGIN) * sizeof(uint64_t));
	stepper_init(&contest->stepper, task);
	return contest;
}

void skid_run(struct task *first, const struct skid_config *config)
{
	struct skid_score(*scores)[POLICY_COUNT] =
		pool_take_zeroed(config->range_count * sizeof(*scores));
	struct contest *contests[TASK_MAX];

	task_each(task, first) {
		contests[task->number] = new_contest(task, config);
		contests[task->number]->scores = scores;
	}
	task_start(first, CHECKPOINT_INTERVAL);
	for (struct task *task = first; task; task = task_schedule(task)) {
		struct contest *contest = contests[task->number];

		if (!stepper_next(&contest->stepper))
			continue;
		remember(contest);
		for (size_t range = 0; range < config->range_count; range++)
			close_windows(contest, range);
	}
	for (size_t range = 0; range < config->range_count; range++)
		for (size_t i = 0; i < POLICY_COUNT; i++)
			skid_score_log(&scores[range][i], config->ranges[range],
				       policies[i].name);
}
