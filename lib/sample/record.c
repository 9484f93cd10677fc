#include "lib/sample/record.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"
#include "lib/sample/buffer.h"
#include "lib/sample/policy.h"

#define DEFAULT_PERIOD 1000
/* In real time, a period must outlast the arming or the task never advances. */
#define DEFAULT_INEXACT_PERIOD 1000000

#define SAMPLES_PER_CHECKPOINT 1024

/* A latched sample that waits for its interrupt. */
struct window {
	uint64_t number;
	uint64_t pc;
	uint64_t syscalls;
	uint64_t due;
};

struct recorder {
	const struct record_config *config;
	struct task *task;
	uint64_t period;
	struct walker walker;
	struct buffer buffer;
	uint64_t latched;

	const struct policy *policy;
	struct fwalk_sampler sampler;
	/* In the order of their interrupts, the earliest last. */
	struct window windows[SKID_WINDOWS];
	size_t open;
	uint64_t invalid;
};

static void sample_plainly(struct recorder *recorder)
{
	struct task *task = recorder->task;
	uint64_t step = recorder->period;

	for (; task_advance(task, step); step += recorder->period) {
		struct fwalk_sample *sample =
			buffer_reserve(&recorder->buffer, ++recorder->latched);

		sample->address = task->context.regs.pc;
		sample->exact_address = true;
		sample->stop = recorder->walker.walk(&recorder->walker.target,
						     &task->context.regs,
						     &sample->chain);
		sample->claimed = sample->stop == FWALK_STOP_END;
		buffer_commit(&recorder->buffer);
	}
}

static void open_window(struct recorder *recorder, uint64_t step)
{
	const struct record_config *config = recorder->config;
	struct window window = {
		.number = ++recorder->latched,
		.pc = recorder->task->context.regs.pc,
		.syscalls = recorder->task->syscalls,
		.due = step + skid_draw(*config->skid, config->seed, step),
	};
	size_t at = recorder->open++;

	for (; at && recorder->windows[at - 1].due <= window.due; at--)
		recorder->windows[at] = recorder->windows[at - 1];
	recorder->windows[at] = window;
}

/* The policy learns the skid's bound, but not the window's real length. */
static void close_window(struct recorder *recorder)
{
	const struct window *window = &recorder->windows[--recorder->open];
	struct fwalk_latch latch = {
		.address = window->pc,
		.valid = window->syscalls == recorder->task->syscalls,
		.max_skid = recorder->config->skid->most,
	};

	recorder->invalid += !latch.valid;
	recorder->policy->apply(
		&recorder->sampler, &latch, &recorder->task->context.regs,
		buffer_reserve(&recorder->buffer, window->number));
	buffer_commit(&recorder->buffer);
}

static void sample_with_skid(struct recorder *recorder)
{
	for (;;) {
		uint64_t latch = (recorder->latched + 1) * recorder->period;
		uint64_t due =
			recorder->open ?
				recorder->windows[recorder->open - 1].due :
				UINT64_MAX;

		if (!task_advance(recorder->task, smaller(latch, due)))
			return;
		if (due <= latch)
			close_window(recorder);
		else
			open_window(recorder, latch);
	}
}

static void log_totals(const struct recorder *recorder, uint64_t instructions)
{
	const struct task *task = recorder->task;
	uint64_t samples = recorder->buffer.logged;
	uint64_t overhead = instructions - task->steps - task->served -
			    recorder->buffer.drain_cost;

	log_begin("record");
	log_put_word("walker", recorder->walker.name);
	log_put_number("period", recorder->period);
	log_put_number("samples", samples);
	log_put_number("lost", recorder->latched - recorder->open - samples);
	log_put_number("unfinished", recorder->open);
	if (recorder->config->skid) {
		skid_log_range(*recorder->config->skid);
		log_put_word("policy", recorder->policy->name);
		log_put_number("seed", recorder->config->seed);
		log_put_number("invalid", recorder->invalid);
	}
	if (task->source->exact && samples) {
		log_put_number("overhead", overhead);
		log_put_number("per_sample",
			       (overhead + samples - 1) / samples);
	}
	log_end();
}

void record_run(struct task *task, const struct record_config *config)
{
	struct recorder *recorder = pool_take_zeroed(sizeof(*recorder));
	uint64_t start;

	recorder->config = config;
	recorder->task = task;
	recorder->period = config->period;
	if (!recorder->period)
		recorder->period = task->source->exact ? DEFAULT_PERIOD :
							 DEFAULT_INEXACT_PERIOD;
	recorder->policy = policy_find(config->policy);
	walker_open(&recorder->walker, config->walker, task);
	if (config->skid)
		policy_prepare(&recorder->sampler, recorder->policy,
			       &recorder->walker, task, config->max_stack);
	buffer_init(&recorder->buffer, config->max_stack);
	task_start(task, smaller(recorder->period, SOURCE_MAX_DISTANCE) *
				 SAMPLES_PER_CHECKPOINT);

	start = cpu_meter();
	if (config->skid)
		sample_with_skid(recorder);
	else
		sample_plainly(recorder);
	buffer_drain(&recorder->buffer);
	log_totals(recorder, meter_since(start));
}
