/* Which steps were asked for, and whether the run had them. */

#include "base/phrase.h"
#include "commands/explain/explain.h"

/* The most steps of a range: if its end is left open, and if it is given. */
#define OPEN_RANGE 10000
#define GIVEN_RANGE 50000

/* A page of a whole run has the steps before main too, if they are this few. */
#define START_UP 1000

static uint64_t number_of(const char *text, uint64_t otherwise)
{
	return text ? strtoull(text, NULL, 10) : otherwise;
}

static bool has_focus(const struct explain_options *options)
{
	return options->at || options->step;
}

static bool has_range(const struct explain_options *options)
{
	return options->html_file || options->from || options->to;
}

static void check_range(const struct explain_options *options)
{
	uint64_t from = number_of(options->from, 0);
	uint64_t to = number_of(options->to, from);

	if (to < from)
		fail_input("--to %s is before --from %s", options->to,
			   options->from);
	if (to - from >= GIVEN_RANGE)
		fail_input("--from and --to may span at most %s steps, not %s",
			   phrase_count(GIVEN_RANGE),
			   phrase_count(to - from + 1));
	if (has_range(options) && has_focus(options) && !options->html_file)
		fail_input(
			"--from and --to choose a range, and --%s one step; only --html can use both",
			options->at ? "at" : "step");
}

void choice_check(const struct explain_options *options)
{
	if (options->at && options->step)
		fail_input("--at and --step both choose the step; give one");
	if (options->hit && !options->at)
		fail_input(
			"--hit counts the visits of a place, so it needs --at");
	if (options->thread && !has_focus(options))
		fail_input(
			"--thread chooses among steps, so it needs --at or --step");
	if (!has_focus(options) &&
	    (!has_range(options) || options->svg_file || options->core_file))
		fail_input(
			"%s needs a step: give --at SYMBOL, --at FILE:LINE or --step N (try --at main)",
			options->svg_file  ? "--svg" :
			options->core_file ? "--core" :
					     "explain");
	check_range(options);
}

/* One step more than an open range may have shows that the run goes on. */
static void ask_for_range(struct run *run)
{
	const struct explain_options *options = explain_options(run);
	uint64_t to = number_of(options->from, 0) + OPEN_RANGE;
	struct target start = { 0 };

	if (options->html_file && !options->to) {
		session_boot_argument(run, "span",
				      text_format("%d", OPEN_RANGE));
		if (!options->from)
			start = target_find("main", run);
	}
	if (start.addresses.count) {
		session_boot_argument(run, "start", start.addresses.word[0]);
		session_boot_argument(run, "start-in", start.keys.word[0]);
		to = START_UP;
	}
	session_boot_argument(run, "from", options->from ?: "0");
	session_boot_argument(run, "to",
			      options->to ?: text_format("%" PRIu64, to));
}

void choice_boot_arguments(struct run *run)
{
	const struct explain_options *options = explain_options(run);
	const struct explanation *explanation = run->state;
	bool is_placed = false; /* by the loader */

	session_boot_argument(run, "step", options->step);
	session_boot_argument(run, "hit", options->hit);
	session_boot_argument(run, "thread", options->thread);
	if (options->at)
		session_boot_argument(run, "at",
				      words_join(&explanation->target.addresses,
						 ","));
	words_each(key, &explanation->target.keys)
		is_placed |= !text_equal(key, "0");
	if (is_placed)
		session_boot_argument(run, "at-in",
				      words_join(&explanation->target.keys,
						 ","));
	if (has_range(options))
		ask_for_range(run);
}

/* What the task did, if it ended before the step that was asked for. */
static const char *ending(const struct run *run)
{
	const struct explanation *explanation = run->state;

	return text_format("the last step is %" PRIu64 "%s",
			   explanation->steps - 1,
			   session_exited(run) ? "" :
			   session_reached_limit(run) ?
						 ", by --max-steps" :
						 ", where the run failed");
}

static const char *missed_focus(const struct run *run)
{
	const struct explain_options *options = explain_options(run);
	const struct explanation *explanation = run->state;
	bool is_whole = session_exited(run);

	if (options->thread && !explanation->thread_end)
		return text_format(
			"thread %s never runs: the task made %s, and %s",
			options->thread,
			phrase_counted(1 + run->threads, "thread"),
			ending(run));
	if (options->thread && options->step)
		return text_format(
			"thread %s does not run from step %s on: its last step is %" PRIu64,
			options->thread, options->step,
			explanation->thread_end - 1);
	if (options->thread)
		return text_format(
			"thread %s makes %s to %s, so there is no --hit %s",
			options->thread,
			phrase_counted(explanation->visits, "visit"),
			options->at, options->hit ?: "1");
	if (options->step)
		return text_format("there is no step %s: %s", options->step,
				   ending(run));
	if (explanation->visits)
		return text_format(
			"%s runs only %s, so there is no --hit %s%s%s",
			options->at,
			explanation->visits == 1 ?
				"once" :
				text_format("%" PRIu64 " times",
					    explanation->visits),
			options->hit, is_whole ? "" : "; ",
			is_whole ?
				" (an optimiser may inline calls, or turn them into a loop: try -O0)" :
				ending(run));
	if (!is_whole)
		return text_format("%s was not reached: %s", options->at,
				   ending(run));
	return text_format("%s never runs%s", options->at,
			   explanation->target.reason);
}

static const char *bad_range(const struct run *run)
{
	const struct explain_options *options = explain_options(run);
	const struct explanation *explanation = run->state;
	const struct recording *recording = &explanation->recording;
	uint64_t from = number_of(options->from, 0);
	uint64_t to = number_of(options->to, from + OPEN_RANGE - 1);
	uint64_t focus = recording->has_focus ?
				 recording->step[recording->focus].number :
				 from;

	if (explanation->steps <= from)
		return text_format("there is no step %" PRIu64 ": %s", from,
				   ending(run));
	if (!options->to && !options->html_file && explanation->steps > to + 1)
		return text_format(
			"the run has more than %s steps%s; choose some with --from and --to, such as --from %" PRIu64
			" --to %" PRIu64,
			phrase_count(OPEN_RANGE), from ? " after --from" : "",
			from, to);
	if ((options->from || options->to) && (focus < from || focus > to))
		return text_format("the step that --%s chooses is %" PRIu64
				   ", which is outside --from and --to",
				   options->at ? "at" : "step", focus);
	return NULL;
}

const char *choice_problem(const struct run *run)
{
	const struct explanation *explanation = run->state;

	if (has_focus(explain_options(run)) &&
	    !explanation->recording.has_focus)
		return missed_focus(run);
	if (has_range(explain_options(run)) &&
	    session_machine(run->options)->is_live)
		return bad_range(run);
	if (!explanation->recording.step_count)
		return "the log holds no step";
	if (explain_options(run)->core_file && !explanation->core.is_complete)
		return "the log holds no memory for --core";
	return NULL;
}

static bool begins_main(const struct recorded_step *step)
{
	struct place place = symbols_place(step->symbols, step->pc, false);

	return place.function && !place.offset &&
	       text_equal(place.function, "main");
}

void choice_fit_page(const struct run *run)
{
	struct explanation *explanation = run->state;
	struct recording *recording = &explanation->recording;
	const struct recorded_step *step = recording->step;
	struct model *model = &explanation->model;
	bool is_cut = explanation->span &&
		      step[model->end - 1].number ==
			      explanation->from + explanation->span;
	uint64_t next;

	model->end -= is_cut;
	next = step[model->end - 1].number + 1;
	model->goes_on = next < explanation->steps ||
			 session_reached_limit(run);
	if (run->fault && !model->goes_on)
		model->fault = run->failure;
	while ((is_cut || explanation->from > START_UP) &&
	       model->first + 1 < model->end &&
	       step[model->first].number < explanation->from)
		recording_count_entry(recording, step[model->first++].pc);
	/* With no step chosen, it opens at main, and not in the start-up code. */
	for (size_t i = model->end;
	     !recording->has_focus && i-- > model->first;)
		if (begins_main(&step[i]) ||
		    (i == model->first && model->focus < i))
			model->focus = i;
	if (explanation->span && next < explanation->steps)
		message("%s: the page has steps %" PRIu64 " to %" PRIu64
			" of a longer run; --from %" PRIu64
			" writes the next ones",
			run->isa->name, step[model->first].number, next - 1,
			next);
}
