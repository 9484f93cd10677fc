#include "lib/judge/scores.h"

#include "lib/base/pool.h"
#include "lib/judge/score.h"
#include "lib/log/log_writer.h"

struct scores {
	struct scores_config config;
	uint64_t task;
	struct score each[]; /* one for each walker */
};

struct scores *scores_open(struct scores_config config, uint64_t task)
{
	struct scores *scores = pool_take_zeroed(
		sizeof(*scores) + config.walker_count * sizeof(struct score));

	scores->config = config;
	scores->task = task;
	for (size_t i = 0; i < config.walker_count; i++) {
		scores->each[i].walker = config.walkers[i];
		scores->each[i].period = config.period;
		scores->each[i].sites.max_examples = config.examples;
		scores->each[i].sites.walker_count = config.walker_count;
		scores->each[i].sites.against = config.against;
	}
	return scores;
}

static void begin_step(const struct scores *scores, struct sites_step step)
{
	log_begin("step");
	log_put_number("n", step.number);
	log_put_task(scores->task);
	log_put_thread(step.thread);
}

static void log_step(const struct scores *scores, struct sites_step step,
		     const struct truth_chain *truth, struct walk *const *walks)
{
	begin_step(scores, step);
	log_put_word("position", position_name(step.position));
	log_put_list("truth", truth->entry, truth->count);
	log_end();
	for (size_t i = 0; i < scores->config.walker_count; i++) {
		log_begin("walk");
		log_put_word("walker", scores->each[i].walker);
		sites_log_walk(walks[i]);
		log_end();
	}
}

void scores_add(struct scores *scores, struct sites_step step,
		const struct truth_chain *truth, struct walk *const *walks)
{
	size_t count = scores->config.walker_count;

	step.right = 0;
	for (size_t i = 0; i < count; i++) {
		struct walk *walk = walks[i];

		if (walk->verdict != VERDICT_CRASHED)
			walk->verdict = verdict_of(&walk->chain, truth);
		step.right |= (uint32_t)(walk->verdict == VERDICT_EXACT) << i;
	}
	for (size_t i = 0; i < count; i++)
		score_walk(&scores->each[i], walks[i], step, truth);
	if (step.number >= scores->config.log_from)
		log_step(scores, step, truth, walks);
}

void scores_add_unjudged(struct scores *scores, struct sites_step step,
			 uint64_t pc, struct walk *const *walks)
{
	for (size_t i = 0; i < scores->config.walker_count; i++)
		score_unjudged(&scores->each[i], walks[i], step.number);
	if (step.number < scores->config.log_from)
		return;
	begin_step(scores, step);
	log_put_number("unjudged", 1);
	log_put_list("truth", &pc, 1);
	log_end();
}

void scores_log(const struct scores *scores)
{
	for (size_t i = 0; i < scores->config.walker_count; i++)
		score_log(&scores->each[i], scores->task);
}
