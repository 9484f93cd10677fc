#include "lib/judge/judge.h"

#include "lib/base/pool.h"
#include "lib/judge/coverage.h"
#include "lib/judge/module_steps.h"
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
	struct scores *scores;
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
	judge->scores = scores_open(
		(struct scores_config){ config->walkers, config->walker_count,
					config->examples, config->log_steps },
		task);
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

struct sites_step judge_walks(struct judge *judge, struct walk *const *walks)
{
	const struct truth_chain *truth = &judge->truth->chain;

	if (judge->truth->judged)
		scores_add(judge->scores, judge->step, truth, walks);
	else
		scores_add_unjudged(judge->scores, judge->step, truth->entry[0],
				    walks);
	return judge->step;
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
	scores_log(judge->scores);
}
