#include "lib/judge/judge.h"

#include "lib/base/pool.h"
#include "lib/judge/coverage.h"
#include "lib/judge/module_steps.h"
#include "lib/judge/quota.h"
#include "lib/log/log_writer.h"

struct judge {
	const struct judge_config *config;
	const struct truth *truth;
	uint64_t task;
	struct position_tracker *tracker;
	struct sites_step step; /* the current one */
	struct coverage coverage;
	struct quota quota;
	uint64_t serial; /* the shadow stack's, at the step before */
	struct module_steps modules;
	uint64_t module_version; /* the view's, when that was chosen */
	bool has_entered; /* the program's entry point has run */
	uint64_t first_pc; /* 0 once it has been reached */
	struct scores *scores;
	uint64_t steps;
	uint64_t positions[POSITION_COUNT];
	uint64_t unjudged;
	uint64_t skipped; /* those of them that were not asked for */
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
	judge->quota.visits = config->visits;
	judge->scores = scores_open(
		(struct scores_config){
			config->walkers, config->walker_count, config->examples,
			config->log_steps ? config->log_from : UINT64_MAX,
			config->period, config->against },
		task);
	follow_modules(judge);
	return judge;
}

void judge_start_at(struct judge *judge, uint64_t pc)
{
	judge->first_pc = pc;
}

static struct quota_key key_of(struct judge *judge, uint64_t address,
			       bool is_call)
{
	uint64_t home = module_steps_add(&judge->modules, judge->truth->view,
					 address - is_call, 0);

	return (struct quota_key){ address, home, is_call };
}

/* A step that has no truth uses up no visit. */
static bool take_visit(struct judge *judge, uint64_t pc)
{
	const struct truth *truth = judge->truth;
	struct shadow_frame call = shadow_frame(&truth->shadow, 0);
	struct quota_key key = { pc, judge->step.home, false };
	bool is_first_call;

	if (!truth->judged)
		return quota_is_left(&judge->quota, key);
	is_first_call = call.called && call.serial > judge->serial &&
			quota_take(&judge->quota,
				   key_of(judge, truth->chain.entry[1], true));
	return quota_take(&judge->quota, key) || is_first_call;
}

static bool is_asked_for(struct judge *judge, uint64_t pc)
{
	const struct judge_config *config = judge->config;

	if (judge->first_pc == pc)
		judge->first_pc = 0;
	if (judge->first_pc || !coverage_is_chosen(&judge->coverage, pc))
		return false;
	if (config->visits && take_visit(judge, pc))
		return true;
	return config->period ? judge->step.number % config->period == 0 :
				!config->visits;
}

bool judge_step(struct judge *judge)
{
	uint64_t pc = judge->truth->chain.entry[0];
	const struct view *view = judge->truth->view;
	bool chosen;

	if (judge->module_version != view->module_version)
		follow_modules(judge);
	judge->has_entered |=
		pc == view->modules->elf.header.e_entry + view->modules->bias;
	judge->step.number = judge->steps++;
	judge->step.thread = view->thread;
	judge->step.layout = view->module_version;
	judge->step.home = module_steps_add(&judge->modules, view, pc, 1);
	judge->step.position = position_next(judge->tracker);
	chosen = is_asked_for(judge, pc);
	judge->serial = judge->truth->shadow.serial;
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

struct position_tracker *judge_positions(const struct judge *judge)
{
	return judge->tracker;
}

uint64_t judge_due(const struct judge *judge)
{
	uint64_t period = judge->config->period;

	return period ? (judge->step.number / period + 1) * period : UINT64_MAX;
}

bool judge_wants(struct judge *judge, uint64_t pc)
{
	const struct judge_config *config = judge->config;

	if (judge->first_pc)
		return pc == judge->first_pc;
	if (!coverage_is_chosen(&judge->coverage, pc))
		return false;
	return config->visits ?
		       quota_is_left(&judge->quota, key_of(judge, pc, false)) :
		       !config->period;
}

bool judge_wants_call(struct judge *judge)
{
	const uint64_t *chain = judge->truth->chain.entry;

	return coverage_is_chosen(&judge->coverage, chain[0]) &&
	       quota_is_left(&judge->quota, key_of(judge, chain[1], true));
}

void judge_skip(struct judge *judge, uint64_t pc, uint64_t steps)
{
	module_steps_add(&judge->modules, judge->truth->view, pc, steps);
	judge->steps += steps;
	judge->unjudged += steps;
	judge->skipped += steps;
}

void judge_log(const struct judge *judge)
{
	log_begin("verify");
	log_put_task(judge->task);
	log_put_number("steps", judge->steps);
	log_put_number("unjudged", judge->unjudged);
	if (!judge->has_entered)
		log_put_number("unentered", 1);
	if (judge_is_partial(judge->config))
		log_put_number("skipped", judge->skipped);
	if (judge->config->only)
		log_put_text("only", judge->config->only);
	if (judge->config->visits)
		log_put_number("visits", judge->config->visits);
	if (judge->config->period)
		log_put_number("period", judge->config->period);
	for (enum position each = 0; each < POSITION_COUNT; each++)
		log_put_number(position_name(each), judge->positions[each]);
	log_end();
	module_steps_log(&judge->modules, judge->task);
	coverage_log(&judge->coverage, judge->task);
	scores_log(judge->scores);
}
