#include "lib/verify/verify.h"

#include "lib/base/pool.h"
#include "lib/harness/guarded.h"
#include "lib/harness/stepper.h"
#include "lib/recorder/recorder.h"

/* The host gives up on a silent firmware, and a user's walker may be slow. */
#define CHECKPOINT_INTERVAL 4096
#define CHECKPOINT_INTERVAL_OWN 256

/* Each task has its own truth, walkers and results. */
struct verifier {
	struct stepper stepper;
	struct judge *judge;
	struct guarded *walkers;
	struct walk **walks; /* where each of them leaves its walk */
	struct recorder *recorder; /* or NULL */
};

static void prepare(struct verifier *verifier, struct task *task,
		    const struct judge_config *config, size_t max_stack)
{
	size_t count = config->walker_count;

	verifier->walkers = pool_take(count * sizeof(struct guarded));
	verifier->walks = pool_take(count * sizeof(struct walk *));
	for (size_t i = 0; i < count; i++) {
		guarded_open(&verifier->walkers[i], config->walkers[i], task,
			     max_stack);
		verifier->walks[i] = &verifier->walkers[i].walk;
	}
	stepper_init(&verifier->stepper, task);
	verifier->judge =
		judge_open(config, verifier->stepper.truth, task->number);
	verifier->recorder = recorder_open(task, verifier->stepper.truth);
}

void verify_run(struct task *first, const struct judge_config *config,
		size_t max_stack)
{
	struct verifier verifiers[TASK_MAX];
	uint64_t interval = CHECKPOINT_INTERVAL;
	struct guard guard;

	task_each(task, first)
		prepare(&verifiers[task->number], task, config, max_stack);
	guard_init(&guard, first->source, guarded_patience(max_stack));
	for (size_t i = 0; i < config->walker_count; i++)
		if (walker_find(config->walkers[i])->is_own)
			interval = CHECKPOINT_INTERVAL_OWN;
	task_start(first, interval);
	for (struct task *task = first; task; task = task_schedule(task)) {
		struct verifier *verifier = &verifiers[task->number];
		struct sites_step step;

		if (!stepper_next(&verifier->stepper) ||
		    !judge_step(verifier->judge))
			continue;
		for (size_t i = 0; i < config->walker_count; i++)
			walker_update(&verifier->walkers[i].walker, task);
		if (guarded_walk(verifier->walkers, config->walker_count,
				 &guard, &task->context.regs))
			task_log_progress(task);
		step = judge_walks(verifier->judge, verifier->walks);
		if (verifier->recorder)
			recorder_step(verifier->recorder, step, verifier->walks,
				      config->walker_count);
	}
	task_each(task, first) {
		recorder_close(verifiers[task->number].recorder);
		judge_log(verifiers[task->number].judge);
	}
}
