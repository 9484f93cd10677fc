#include "lib/verify/verify.h"

#include "lib/base/pool.h"
#include "lib/log/log_writer.h"
#include "lib/judge/coverage.h"
#include "lib/judge/score.h"
#include "lib/harness/stepper.h"

/* The host gives up on a silent firmware, and a user's walker may be slow. */
#define CHECKPOINT_INTERVAL 4096
#define CHECKPOINT_INTERVAL_OWN 256

/* Each task has its own truth, walkers and results. */
struct judge {
	const struct verify_config *config;
	struct stepper stepper;
	struct position_tracker *tracker;
	struct coverage coverage;
	struct contestant *contestants;
	struct score *scores; /* one for each of them */
	uint64_t positions[POSITION_COUNT];
	uint64_t unjudged;
	uint64_t skipped; /* those of them that are outside `only` */
};

static void log_step(const struct judge *judge, enum position position)
{
	const struct stepper *stepper = &judge->stepper;

	log_begin("step");
	log_put_number("n", stepper->step);
	task_log_number(stepper->task);
	if (stepper->judged)
		log_put_word("position", position_name(position));
	else
		log_put_number("unjudged", 1);
	log_put_list("truth", stepper->truth.entry,
		     stepper->judged ? stepper->truth.count : 1);
	log_end();
	for (size_t i = 0; stepper->judged && i < judge->config->walker_count;
	     i++) {
		log_begin("walk");
		log_put_word("walker", judge->contestants[i].walker.name);
		sites_log_walk(&judge->contestants[i].walk);
		log_end();
	}
}

static void judge_step(struct judge *judge, struct guard *guard)
{
	const struct stepper *stepper = &judge->stepper;
	const struct fwalk_regs *regs = &stepper->task->context.regs;
	struct sites_step step = { stepper->step,
				   position_next(judge->tracker) };
	size_t count = judge->config->walker_count;

	if (!coverage_is_chosen(&judge->coverage, regs->pc)) {
		judge->unjudged++;
		judge->skipped++;
		return;
	}
	if (contest_walk(judge->contestants, count, guard, regs))
		task_log_progress(stepper->task);
	if (stepper->judged) {
		judge->positions[step.position]++;
		coverage_visit(&judge->coverage, regs->pc);
		for (size_t i = 0; i < count; i++)
			score_walk(&judge->scores[i], &judge->contestants[i],
				   step, &stepper->truth);
	} else {
		judge->unjudged++;
		for (size_t i = 0; i < count; i++)
			score_unjudged(&judge->scores[i],
				       &judge->contestants[i], step.number);
	}
	if (judge->config->log_steps)
		log_step(judge, step.position);
}

static void log_results(const struct judge *judge)
{
	const struct task *task = judge->stepper.task;

	log_begin("verify");
	task_log_number(task);
	log_put_number("steps", judge->stepper.count);
	log_put_number("unjudged", judge->unjudged);
	if (judge->config->only) {
		log_put_number("skipped", judge->skipped);
		log_put_text("only", judge->config->only);
	}
	for (enum position each = 0; each < POSITION_COUNT; each++)
		log_put_number(position_name(each), judge->positions[each]);
	log_end();
	coverage_log(&judge->coverage, task);
	for (size_t i = 0; i < judge->config->walker_count; i++)
		score_log(&judge->scores[i], &judge->contestants[i], task);
}

static struct judge *new_judge(struct task *task,
			       const struct verify_config *config)
{
	struct judge *judge = pool_take_zeroed(sizeof(*judge));
	size_t count = config->walker_count;

	judge->config = config;
	judge->contestants = pool_take(count * sizeof(*judge->contestants));
	judge->scores = pool_take_zeroed(count * sizeof(*judge->scores));
	for (size_t i = 0; i < count; i++) {
		contest_open(&judge->contestants[i], config->walkers[i], task,
			     config->max_stack);
		judge->scores[i].sites.max_examples = config->examples;
	}
	coverage_choose(&judge->coverage, &task->elf, config->only);
	stepper_init(&judge->stepper, task);
	judge->tracker = position_open(&judge->stepper);
	return judge;
}

void verify_run(struct task *first, const struct verify_config *config)
{
	struct judge *judges[TASK_MAX];
	uint64_t interval = CHECKPOINT_INTERVAL;
	struct guard guard;

	task_each(task, first)
		judges[task->number] = new_judge(task, config);
	guard_init(&guard, first->source, contest_patience(config->max_stack));
	for (size_t i = 0; i < config->walker_count; i++)
		if (walker_find(config->walkers[i])->is_own)
			interval = CHECKPOINT_INTERVAL_OWN;
	task_start(first, interval);
	for (struct task *task = first; task; task = task_schedule(task))
		if (stepper_next(&judges[task->number]->stepper))
			judge_step(judges[task->number], &guard);
	task_each(task, first)
		log_results(judges[task->number]);
}
