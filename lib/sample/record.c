#include "lib/sample/record.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/judge/module_steps.h"
#include "lib/log/log_writer.h"
#include "lib/sample/kernel.h"
#include "lib/sample/policy.h"

#define DEFAULT_PERIOD 1000
/* In real time, a period must outlast the arming or the task never advances. */
#define DEFAULT_INEXACT_PERIOD 1000000

#define SAMPLES_PER_CHECKPOINT 1024

/* A latched sample that waits for its interrupt. */
struct window {
	uint64_t number;
	uint64_t pc;
	uint64_t entries;
	bool in_call;
	uint64_t due;
};

/* What is kept for each task. As in perf, each has a count of its own. */
struct subject {
	uint64_t latched;
	struct sample_walker walker;
	struct module_steps modules;

	/* In the order of their interrupts, the earliest last. */
	struct window windows[SKID_WINDOWS];
	size_t open;
};

struct recorder {
	const struct record_config *config;
	uint64_t period;
	bool sees_every_step;
	const struct policy *policy;
	struct buffer buffer;
	struct walker supervisor;
	uint64_t invalid;
	uint64_t over_budget;
	uint64_t in_kernel;
	struct subject subjects[];
};

static void sample_call(struct recorder *recorder, struct buffer_slot *slot,
			const struct task *task)
{
	kernel_sample(slot, task, &recorder->supervisor,
		      &recorder->subjects[task->number].walker.sampler);
	recorder->in_kernel++;
}

/* Counts the step that the task is at, if every one can be counted. */
static void count_step(struct recorder *recorder, const struct task *task)
{
	if (recorder->sees_every_step)
		module_steps_add(&recorder->subjects[task->number].modules,
				 &task->view, task->context.regs.pc, 1);
}

/* Both of these return when the task's turn is over. */
static void sample_plainly(struct recorder *recorder, struct task *task)
{
	struct subject *subject = &recorder->subjects[task->number];
	const struct fwalk_sampler *sampler = &subject->walker.sampler;

	while (task_advance(task, (subject->latched + 1) * recorder->period)) {
		struct buffer_slot *slot = buffer_reserve(
			&recorder->buffer, task, ++subject->latched);
		struct fwalk_sample *sample = &slot->sample;

		count_step(recorder, task);
		sample_walker_update(&subject->walker, task);
		sample->exact_address = true;
		if (task->in_call) {
			sample_call(recorder, slot, task);
		} else {
			sample->address = task->context.regs.pc;
			sample->stop = sample_walk(sampler, &task->context.regs,
						   &sample->chain);
			sample->claimed = sample->stop == FWALK_STOP_END;
		}
		buffer_commit(&recorder->buffer);
	}
}

static void open_window(struct recorder *recorder, const struct task *task,
			uint64_t time)
{
	const struct record_config *config = recorder->config;
	struct subject *subject = &recorder->subjects[task->number];
	struct window window = {
		.number = ++subject->latched,
		.pc = task->context.regs.pc,
		.entries = task->entries,
		.in_call = task->in_call,
		.due = time + skid_draw(*config->skid, config->seed, time),
	};
	size_t at = subject->open++;

	count_step(recorder, task);
	for (; at && subject->windows[at - 1].due <= window.due; at--)
		subject->windows[at] = subject->windows[at - 1];
	subject->windows[at] = window;
}

/* The policy learns the skid's bound, but not the window's real length. */
static void close_window(struct recorder *recorder, const struct task *task)
{
	struct subject *subject = &recorder->subjects[task->number];
	const struct window *window = &subject->windows[--subject->open];
	struct buffer_slot *slot =
		buffer_reserve(&recorder->buffer, task, window->number);
	struct fwalk_latch latch = {
		.address = window->pc,
		.valid = window->entries == task->entries && !window->in_call,
		.max_skid = recorder->config->skid->most,
	};

	sample_walker_update(&subject->walker, task);
	recorder->invalid += !latch.valid;
	if (task->in_call) {
		sample_call(recorder, slot, task);
		slot->sample.exact_address = slot->sample.claimed = false;
	} else {
		recorder->policy->apply(&subject->walker.sampler, &latch,
					&task->context.regs, &slot->sample);
		recorder->over_budget += slot->sample.over_budget;
	}
	buffer_commit(&recorder->buffer);
}

static void sample_with_skid(struct recorder *recorder, struct task *task)
{
	const struct subject *subject = &recorder->subjects[task->number];

	for (;;) {
		uint64_t latch = (subject->latched + 1) * recorder->period;
		uint64_t due = subject->open ?
				       subject->windows[subject->open - 1].due :
				       UINT64_MAX;

		if (!task_advance(task, smaller(latch, due)))
			return;
		if (due <= latch)
			close_window(recorder, task);
		else
			open_window(recorder, task, latch);
	}
}

static void log_settings(const struct recorder *recorder)
{
	log_begin("sampling");
	log_put_word("walker", recorder->config->walker);
	log_put_number("period", recorder->period);
	log_put_number("max_stack", recorder->config->max_stack);
	log_put_number("kernel", recorder->config->kernel);
	if (recorder->config->stack_copy)
		log_put_number("stack_copy", recorder->config->stack_copy);
	log_end();
}

static void log_totals(const struct recorder *recorder, struct task *first,
		       uint64_t instructions)
{
	uint64_t samples = recorder->buffer.logged;
	uint64_t overhead = instructions - recorder->buffer.drain_cost;
	uint64_t latched = 0, open = 0, kernel_steps = 0;

	task_each(task, first) {
		latched += recorder->subjects[task->number].latched;
		open += recorder->subjects[task->number].open;
		kernel_steps += task->kernel_steps;
		overhead -= task_time(task) + task->served;
	}
	log_begin("record");
	log_put_word("walker", recorder->config->walker);
	log_put_number("period", recorder->period);
	log_put_number("samples", samples);
	log_put_number("lost", latched - open - samples);
	log_put_number("unfinished", open);
	if (recorder->config->skid) {
		skid_log_range(*recorder->config->skid);
		log_put_word("policy", recorder->policy->name);
		log_put_number("seed", recorder->config->seed);
		log_put_number("invalid", recorder->invalid);
		if (recorder->policy->needs_map) {
			log_put_number(
				"budget",
				recorder->subjects[0].walker.sampler.budget);
			log_put_number("over_budget", recorder->over_budget);
		}
	}
	if (recorder->config->kernel) {
		log_put_number("kernel_samples", recorder->in_kernel);
		log_put_number("kernel_steps", kernel_steps);
	}
	if (meter.exact && first->source->exact && samples) {
		log_put_number("overhead", overhead);
		log_put_number("per_sample",
			       (overhead + samples - 1) / samples);
		log_put_number("drain", recorder->buffer.drain_cost);
	}
	log_end();
}

static struct recorder *new_recorder(struct task *first,
				     const struct record_config *config)
{
	struct recorder *recorder = pool_take_zeroed(
		sizeof(*recorder) + task_count(first) * sizeof(struct subject));
	struct task_kernel *kernel =
		config->kernel ? pool_take(sizeof(*kernel)) : NULL;

	recorder->config = config;
	recorder->period = config->period;
	if (!recorder->period)
		recorder->period = first->source->exact ?
					   DEFAULT_PERIOD :
					   DEFAULT_INEXACT_PERIOD;
	recorder->sees_every_step = recorder->period == 1 &&
				    first->source->exact && !kernel;
	recorder->policy = policy_find(config->policy);
	task_each(task, first) {
		struct subject *subject = &recorder->subjects[task->number];

		task->kernel = kernel;
		count_step(recorder, task);
		sample_walker_open(&subject->walker, config->walker, task,
				   config->max_stack);
		if (!config->skid)
			continue;
		policy_prepare(&subject->walker, recorder->policy,
			       config->max_stack);
		subject->walker.sampler.budget =
			policy_budget(config->budget, *config->skid);
	}
	if (kernel)
		kernel_open(&recorder->supervisor, config->walker, kernel);
	buffer_init(&recorder->buffer, config->max_stack, config->packed);
	if (config->stack_copy)
		buffer_add_snapshots(&recorder->buffer, config->stack_copy);
	return recorder;
}

void record_run(struct task *first, const struct record_config *config)
{
	struct recorder *recorder = new_recorder(first, config);
	uint64_t start;

	log_settings(recorder);
	task_start(first, smaller(recorder->period, SOURCE_MAX_DISTANCE) *
				  SAMPLES_PER_CHECKPOINT);
	start = cpu_meter();
	for (struct task *task = first; task; task = task_schedule(task)) {
		if (config->skid)
			sample_with_skid(recorder, task);
		else
			sample_plainly(recorder, task);
	}
	buffer_drain(&recorder->buffer);
	log_totals(recorder, first, meter_since(start));
	task_each(task, first) {
		struct subject *subject = &recorder->subjects[task->number];

		sample_walker_log(&subject->walker);
		module_steps_log(&subject->modules, task->number);
	}
}
