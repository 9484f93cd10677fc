#include "commands/explain/choice.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/report.h"
#include "commands/explain/explain.h"

/* The most steps of a range: if its end is left open, and if it is given. */
#define OPEN_RANGE 10000
#define GIVEN_RANGE 50000

static uint64_t number_of(const char *text, uint64_t otherwise)
{
	return text ? strtoull(text, NULL, 10) : otherwise;
}

static bool has_focus(const struct options *options)
{
	return options->at || options->step;
}

static bool has_range(const struct options *options)
{
	return options->html_file || options->from || options->to;
}

static void check_range(const struct options *options)
{
	uint64_t from = number_of(options->from, 0);
	uint64_t to = number_of(options->to, from);

	if (to < from)
		message_fail(STATUS_BAD_INPUT, "--to %s is before --from %s",
			     options->to, options->from);
	if (to - from >= GIVEN_RANGE)
		message_fail(
			STATUS_BAD_INPUT,
			"--from and --to may span at most %s steps, not %s",
			report_count(GIVEN_RANGE).text,
			report_count(to - from + 1).text);
	if (has_range(options) && has_focus(options) && !options->html_file)
		message_fail(
			STATUS_BAD_INPUT,
			"--from and --to choose a range, and --%s one step; only --html can use both",
			options->at ? "at" : "step");
}

void choice_check(const struct options *options)
{
	if (options->at && options->step)
		message_fail(STATUS_BAD_INPUT,
			     "--at and --step both choose the step; give one");
	if (options->hit && !options->at)
		message_fail(
			STATUS_BAD_INPUT,
			"--hit counts the visits of a place, so it needs --at");
	if (!has_focus(options) &&
	    (!has_range(options) || options->svg_file || options->core_file))
		message_fail(
			STATUS_BAD_INPUT,
			"%s needs a step: give --at SYMBOL, --at FILE:LINE or --step N (try --at main)",
			options->svg_file  ? "--svg" :
			options->core_file ? "--core" :
					     "explain");
	check_range(options);
}

void choice_boot_arguments(struct run *run)
{
	const struct options *options = run->options;
	const struct share *share = run->state;
	uint64_t from = number_of(options->from, 0);

	session_boot_argument(run, "step", options->step);
	session_boot_argument(run, "hit", options->hit);
	if (options->at)
		session_boot_argument(
			run, "at", words_join(&share->target.addresses, ","));
	if (!has_range(options))
		return;
	/* One step more than an open range may have shows that it is too long. */
	session_boot_argument(run, "from", options->from ?: "0");
	session_boot_argument(
		run, "to",
		options->to ?: text_format("%" PRIu64, from + OPEN_RANGE));
}

/* What the task did, if it ended before the step that was asked for. */
static const char *ending(const struct run *run)
{
	const struct share *share = run->state;
	const char *result = result_string(run->json, "result");

	return text_format(
		"the last step is %" PRIu64 "%s", share->steps - 1,
		text_equal(result, "exited")	? "" :
		text_equal(result, "max-steps") ? ", by --max-steps" :
						  ", where the run failed");
}

static const char *missed_focus(const struct run *run)
{
	const struct options *options = run->options;
	const struct share *share = run->state;
	bool is_whole =
		text_equal(result_string(run->json, "result"), "exited");

	if (options->step)
		return text_format("there is no step %s: %s", options->step,
				   ending(run));
	if (share->visits)
		return text_format(
			"%s runs only %s, so there is no --hit %s%s%s",
			options->at,
			share->visits == 1 ?
				"once" :
				text_format("%" PRIu64 " times", share->visits),
			options->hit, is_whole ? "" : "; ",
			is_whole ?
				" (an optimiser may inline calls, or turn them into a loop: try -O0)" :
				ending(run));
	if (!is_whole)
		return text_format("%s was not reached: %s", options->at,
				   ending(run));
	return text_format("%s never runs%s", options->at,
			   share->target.excuse);
}

static const char *bad_range(const struct run *run)
{
	const struct options *options = run->options;
	const struct share *share = run->state;
	const struct recording *recording = &share->recording;
	uint64_t from = number_of(options->from, 0);
	uint64_t to = number_of(options->to, from + OPEN_RANGE - 1);
	uint64_t focus = recording->has_focus ?
				 recording->step[recording->focus].number :
				 from;
	/* With room on both sides, the other ISA's step may lie in it too. */
	uint64_t first =
		focus > from + OPEN_RANGE / 2 ? focus - OPEN_RANGE / 2 : from;

	if (share->steps <= from)
		return text_format("there is no step %" PRIu64 ": %s", from,
				   ending(run));
	if (!options->to && share->steps > to + 1)
		return text_format(
			"the run has more than %s steps%s; choose some with --from and --to, such as --from %" PRIu64
			" --to %" PRIu64,
			report_count(OPEN_RANGE).text,
			from ? " after --from" : "", first,
			first + OPEN_RANGE - 1);
	if (focus < from || focus > to)
		return text_format("the step that --%s chooses is %" PRIu64
				   ", which is outside --from and --to",
				   options->at ? "at" : "step", focus);
	return NULL;
}

const char *choice_problem(const struct run *run)
{
	const struct share *share = run->state;

	if (has_focus(run->options) && !share->recording.has_focus)
		return missed_focus(run);
	if (has_range(run->options) && !session_stand_in())
		return bad_range(run);
	if (!share->recording.step_count)
		return "the log holds no step";
	if (run->options->core_file && !share->core.is_complete)
		return "the log holds no memory for --core";
	return NULL;
}
