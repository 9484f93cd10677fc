#include "lib/verify/verify.h"

#include "lib/base/pool.h"
#include "lib/harness/guarded.h"
#include "lib/intask/intask.h"
#include "lib/recorder/recorder.h"
#include "lib/skip/skipper.h"
#include "lib/verify/saved.h"

/* The host gives up on a silent firmware, and a user's walker may be slow. */
#define CHECKPOINT_INTERVAL 4096
#define CHECKPOINT_INTERVAL_OWN 256

/* Each task has its own truth, walkers and results. */
struct verifier {
	struct stepper stepper;
	struct judge *judge;
	struct skipper *skipper; /* NULL if every step is judged */
	struct guarded *walkers; /* those that run in the supervisor */
	size_t guarded_count;
	struct intask *intasks; /* and a list of the others */
	struct walk **walks; /* where each of them leaves its walk */
	struct recorder *recorder; /* or NULL */
	struct saved *saved; /* NULL unless registers are judged */
};

static struct walk *open_walker(struct verifier *verifier, const char *name,
				struct task *task, size_t max_stack)
{
	struct intask *intask = intask_open(name, task, max_stack);
	struct guarded *guarded = &verifier->walkers[verifier->guarded_count];

	if (intask) {
		intask->next = verifier->intasks;
		verifier->intasks = intask;
		return &intask->walk;
	}
	guarded_open(guarded, name, task, max_stack);
	verifier->guarded_count++;
	return &guarded->walk;
}

static void prepare(struct verifier *verifier, struct task *task,
		    const struct judge_config *config, size_t max_stack)
{
	size_t count = config->walker_count;

	verifier->walkers = pool_take(count * sizeof(struct guarded));
	verifier->walks = pool_take(count * sizeof(struct walk *));
	for (size_t i = 0; i < count; i++)
		verifier->walks[i] = open_walker(verifier, config->walkers[i],
						 task, max_stack);
	stepper_init(&verifier->stepper, task);
	verifier->judge =
		judge_open(config, verifier->stepper.truth, task->number);
	judge_start_at(verifier->judge, intask_first_pc(task));
	verifier->recorder = recorder_open(task, verifier->stepper.truth);
}

static bool wants(void *judge, uint64_t pc)
{
	return judge_wants(judge, pc);
}

static bool wants_call(void *judge)
{
	return judge_wants_call(judge);
}

static bool wants_every_call(void *judge)
{
	(void)judge;
	return true;
}

static void skipped(void *judge, uint64_t pc, uint64_t steps)
{
	judge_skip(judge, pc, steps);
}

static void prepare_to_skip(struct verifier *verifier, uint64_t interval)
{
	const struct skipper_client client = {
		.context = verifier->judge,
		.positions = judge_positions(verifier->judge),
		.wants = wants,
		.wants_call = verifier->saved ? wants_every_call : wants_call,
		.skipped = skipped,
	};

	verifier->skipper = skipper_open(&verifier->stepper, client, interval);
}

static void walk(struct verifier *verifier, size_t count, struct guard *guard)
{
	struct task *task = verifier->stepper.task;
	struct sites_step step;

	for (size_t i = 0; i < verifier->guarded_count; i++)
		walker_update(&verifier->walkers[i].walker, task);
	if (guarded_walk(verifier->walkers, verifier->guarded_count, guard,
			 &task->context.regs))
		task_log_progress(task);
	for (struct intask *one = verifier->intasks; one; one = one->next)
		intask_walk(one, &guard->watchdog);
	step = judge_walks(verifier->judge, verifier->walks);
	if (verifier->saved)
		saved_judge(verifier->saved, step);
	if (verifier->recorder)
		recorder_step(verifier->recorder, step, verifier->walks, count);
}

void verify_run(struct task *first, const struct judge_config *config,
		size_t max_stack, bool judges_registers)
{
	struct verifier verifiers[TASK_MAX] = { 0 };
	uint64_t interval = CHECKPOINT_INTERVAL;
	struct guard guard;

	task_each(task, first) {
		struct verifier *verifier = &verifiers[task->number];

		prepare(verifier, task, config, max_stack);
		if (judges_registers)
			verifier->saved =
				saved_open(task, verifier->stepper.truth);
	}
	guard_init(&guard, first->source, guarded_patience(max_stack));
	for (size_t i = 0; i < config->walker_count; i++)
		if (verifiers->intasks ||
		    walker_find(config->walkers[i])->is_own)
			interval = CHECKPOINT_INTERVAL_OWN;
	if (judge_is_partial(config)) {
		task_each(task, first)
			prepare_to_skip(&verifiers[task->number], interval);
		interval = SKIPPER_CHECKPOINT_INTERVAL;
	}
	task_start(first, interval);
	for (struct task *task = first; task; task = task_schedule(task)) {
		struct verifier *verifier = &verifiers[task->number];

		if (!stepper_next(&verifier->stepper))
			continue;
		if (verifier->saved)
			saved_follow(verifier->saved);
		if (judge_step(verifier->judge))
			walk(verifier, config->walker_count, &guard);
		if (!verifier->skipper)
			continue;
		skipper_run(verifier->skipper, judge_due(verifier->judge));
		recorder_skipped(verifier->recorder);
	}
	task_each(task, first) {
		recorder_close(verifiers[task->number].recorder);
		judge_log(verifiers[task->number].judge);
		if (verifiers[task->number].saved)
			saved_log(verifiers[task->number].saved);
	}
}
