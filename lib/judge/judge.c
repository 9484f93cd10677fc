#include "lib/judge/judge.h"

#include "lib/base/pool.h"
#include "lib/judge/coverage.h"
#include "lib/judge/module_steps.h"
#include "lib/judge/score.h"
#include "lib/log/log_writer.h"

struct judge {
	const struct judge_config *config;
	const struct truth *truth;
	uint64_t task;
	struct position_tracker *tracker;
	struct sites_step step; /* the current one */
	struct coverage coverage;
	struct module_steps modules;
	uint64_t module_version; /* the view's, when that was chosen */
	bool has_entered; /* the program's entry point has run */
	struct score *scores; /* one for each walker */
	uint64_t steps;
	uint64_t positions[POSITION_COUNT];
	uint64_t unjudged;
	uint64_t skipped; /* those of them that are outside `only` */
};

static void follow_modules(struct judge *judge)
{
	const struct view *view = judge->truth->view;

	judge->module_version = view->module_version;
	coverage_choose(&judge->coverage, view->modules, judge->config->only);
	coverage_choose_code(&judge->coverage, view->modules,
			     judge->config->only_code,
			     judge->config->only_code_count);
}

struct judge *judge_open(const struct judge_config *config, struct truth *truth,
			 uint64_t task)
{
	struct judge *judge = pool_take_zeroed(sizeof(*judge));

	judge->config = config;
	judge->truth = truth;
	judge->task = task;
	judge->tracker = position_open(truth);
	judge->scores =
		pool_take_zeroed(config->walker_count * sizeof(*judge->scores));
	for (size_t i = 0; i < config->walker_count; i++) {
		judge->scores[i].walker = config->walkers[i];
		judge->scores[i].sites.max_examples = config->examples;
	}
	follow_modules(judge);
	return judge;
}

bool judge_step(struct judge *judge)
{
	uint64_t pc = judge->truth->chain.entry[0];
	const struct view *view = judge->truth->view;
	bool chosen;

	if (judge->module_version != view->module_version)
		follow_modules(judge);
	chosen = coverage_is_chosen(&judge->coverage, pc);
	judge->has_entered |=
		pc == view->modules->elf.header.e_entry + view->modules->bias;
	judge->step.number = judge->steps++;
	judge->step.layout = view->module_version;
	judge->step.home = module_steps_add(&judge->modules, view, pc);
	judge->step.position = position_next(judge->tracker);
	if (chosen && judge->truth->judged) {
		judge->positions[judge->step.position]++;
		coverage_visit(&judge->coverage, pc, judge->step.home);
	} else {
		judge->unjudged++;
		judge->skipped += !chosen;
	}
	return chosen;
}

static void log_step(const struct judge *judge, struct walk *const *walks)
{
	const struct truth *truth = judge->truth;

	log_begin("step");
	log_put_number("n", judge->step.number);
	log_put_task(judge->task);
	if (truth->judged)
		log_put_word("position", position_name(judge->step.position));
	else
		log_put_number("unjudged", 1);
	log_put_list("truth", truth->chain.entry,
		     truth->judged ? truth->chain.count : 1);
	log_end();
	for (size_t i = 0; truth->judged && i < judge->config->walker_count;
	     i++) {
		log_begin("walk");
		log_put_word("walker", judge->scores[i].walker);
		sites_log_walk(walks[i]);
		log_end();
	}
}

void judge_walks(struct judge *judge, struct walk *const *walks)
{
	for (size_t i = 0; i < judge->config->walker_count; i++) {
		if (judge->truth->judged)
			score_walk(&judge->scores[i], walks[i], judge->step,
				   &judge->truth->chain);
		else
			score_unjudged(&judge->scores[i], walks[i],
				       judge->step.number);
	}
	if (judge->config->log_steps)
		log_step(judge, walks);
}

void judge_log(const struct judge *judge)
{
	log_begin("verify");
	log_put_task(judge->task);
	log_put_number("steps", judge->steps);
	log_put_number("unjudged", judge->unjudged);
	if (!judge->has_entered)
		log_put_number("unentered", 1);
	if (judge->config->only) {
		log_put_number("skipped", judge->skipped);
		log_put_text("only", judge->config->only);
	}
	for (enum position each = 0; each < POSITION_COUNT; each++)
		log_put_number(position_name(each), judge->positions[each]);
	log_end();
	module_steps_log(&judge->modules, judge->task);
	coverage_log(&judge->coverage, judge->task);
	for (size_t i = 0; i < judge->config->walker_count; i++)
		score_log(&judge->scores[i], judge->task);
}
