/*
 * A walker that keeps state may fail at a step only after its earlier walks, and some
 * walkers cannot run in explain's firmware at all. For both, verify first runs up
 * to the step, and its walks are shown.
 */
#include "commands/explain/explain.h"
#include "commands/verify/verify.h"
#include "machine/recording/native_log.h"

static bool is_elsewhere(const struct walker_options *options, const char *name)
{
	return own_walker_is_on_host(options, name) ||
	       own_walker_is_in_task(options, name);
}

static bool is_needed(const struct explain_options *options)
{
	const struct walker_options *walkers = &options->session.walkers;
	struct words names = own_walker_names(walkers);
	bool needed = options->history;

	words_append(&names, &walkers->names);
	words_each(name, &names)
		needed |= is_elsewhere(walkers, name);
	return needed;
}

void history_check(struct explain_options *options)
{
	own_walker_name_commands(&options->session.walkers);
	if (!options->history &&
	    (options->only.count || options->visits || options->period))
		fail_input(
			"--only, --visits and --period choose the earlier walks, so they need --history");
	if (is_needed(options) &&
	    (!options->step || options->thread || options->html_file ||
	     options->from || options->to))
		fail_input(
			"--history, and a walker that runs on the host or in the task, need a lone --step: no --at, --thread, --html, --from or --to");
}

static struct past_walk *find(const struct run *run, const char *walker)
{
	array_each(walk, &((struct explanation *)run->state)->past_walks)
		if (text_equal(walk->walker, walker))
			return walk;
	return NULL;
}

static char *copy(const struct log_record *record, const char *key)
{
	return log_find(record, key) ?
		       text_format("%s", log_text(record, key)) :
		       NULL;
}

/* verify logs the walks of that step alone, and then each kind of crash. */
static void take_past(void *run, const struct log_record *record)
{
	struct explanation *explanation = ((struct run *)run)->state;
	struct past_walk *walk = find(run, log_text(record, "walker"));

	if (log_is(record, "walk") && !walk)
		*array_add(&explanation->past_walks) = (struct past_walk){
			.walker = copy(record, "walker"),
			.verdict = copy(record, "verdict"),
			.stop = copy(record, "stop"),
			.chain = copy(record, "chain"),
		};
	else if (log_is(record, "walker-crash") && walk && !walk->stop &&
		 (!walk->cause || text_equal(log_text(record, "step"),
					     explain_options(run)->step)))
		walk->cause = copy(record, "cause");
}

struct words history_start(struct run *run, const struct words *walkers)
{
	const struct explain_options *options = explain_options(run);
	struct words in_firmware = { 0 };

	words_each(name, walkers)
		if (!is_elsewhere(&options->session.walkers, name))
			words_add(&in_firmware, name);
	if (is_needed(options)) {
		struct verify_options verify = {
			.session = options->session,
			.only = options->only,
			.visits = options->visits,
			.period = options->period,
		};

		/* With no history, this period gives the step and step 0. */
		if (!options->history && !text_equal(options->step, "0"))
			verify.period = options->step;
		verify_up_to(run, &verify, strtoull(options->step, NULL, 10),
			     take_past);
	}
	return in_firmware;
}

/* Its reads were not watched. */
static void show_past(const struct run *run, const struct past_walk *walk)
{
	struct explanation *explanation = run->state;
	struct log_record trail = { .type = "trail" };

	native_log_put(&trail, "walker", walk->walker);
	native_log_put(&trail, "verdict", walk->verdict);
	native_log_put(&trail, "stop", walk->stop);
	native_log_put(&trail, "cause", walk->cause);
	native_log_put(&trail, "chain", walk->chain);
	recording_take(&explanation->recording, run->symbols, &trail);
}

bool history_take(const struct run *run, const struct log_record *record)
{
	struct explanation *explanation = run->state;
	const struct past_walk *past = find(run, log_text(record, "walker"));

	if (log_is(record, "explain"))
		array_each(walk, &explanation->past_walks)
			if (is_elsewhere(&run->options->walkers, walk->walker))
				show_past(run, walk);
	if (!log_is(record, "trail") || !past ||
	    (text_equal(past->chain, log_text(record, "chain")) &&
	     text_equal(past->stop ?: "", log_text(record, "stop"))))
		return false;
	message("%s: %s keeps state: without its earlier walks, its verdict here is %s. Its reads are not shown",
		run->isa->name, past->walker, log_text(record, "verdict"));
	show_past(run, past);
	return true;
}
