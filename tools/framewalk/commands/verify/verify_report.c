/* verify's report: a table of verdicts, then each walker's worst sites. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands/explain/model.h"
#include "commands/verify/verify.h"

#define SOURCE_WIDTH 72
#define DEFAULT_SITES 3
#define CHANGES_SHOWN 20

size_t verify_sites_shown(const struct options *options)
{
	return options->sites ? strtoul(options->sites, NULL, 10) :
				DEFAULT_SITES;
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void print_verdicts(const json_t *walkers, uint64_t judged)
{
	static const char *const counts[] = { "exact",	 "truncated", "missing",
					      "extra",	 "wrong",     "crashed",
					      "claimed", "silent" };
	struct table table = { .columns = 2 + COUNT_OF(counts),
			       .left_columns = 1 };

	WORDS_ADD(&table.cells, "walker", "score");
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		words_add(&table.cells, counts[i]);
	for (size_t w = 0; w < json_array_size(walkers); w++) {
		const json_t *walker = json_array_get(walkers, w);

		words_add(&table.cells, result_string(walker, "name"));
		report_cell(&table, "%s",
			    report_percent(result_number(walker, "exact"),
					   judged)
				    .text);
		for (size_t i = 0; i < COUNT_OF(counts); i++)
			report_cell(
				&table, "%s",
				report_count(result_number(walker, counts[i]))
					.text);
	}
	report_table(&table);
}

/* Each walker's score in each position that has steps. */
static void print_positions(const json_t *walkers, const json_t *positions)
{
	struct table table = { .columns = 2 + json_array_size(walkers),
			       .left_columns = 1 };

	WORDS_ADD(&table.cells, "position", "steps");
	for (size_t w = 0; w < json_array_size(walkers); w++)
		words_add(&table.cells,
			  result_string(json_array_get(walkers, w), "name"));
	for (size_t i = 0; i < VERIFY_POSITIONS; i++) {
		const char *position = verify_positions[i];
		uint64_t steps = result_number(positions, position);

		if (!steps)
			continue;
		words_add(&table.cells, position);
		report_cell(&table, "%s", report_count(steps).text);
		for (size_t w = 0; w < json_array_size(walkers); w++) {
			const json_t *tally = results_tally(
				json_array_get(walkers, w), position);
			uint64_t exact = result_number(tally, "exact");

			/* A saved log may have lost the tally, or part of it. */
			report_cell(&table, "%s",
				    exact + results_failures(tally) == steps ?
					    report_percent(exact, steps).text :
					    "-");
		}
	}
	putchar('\n');
	report_table(&table);
}

static void print_source(const struct run *task, uint64_t pc)
{
	struct source_line source = symbols_line(task->symbols, pc, false);
	const struct words *lines;

	if (!source.file)
		return;
	lines = model_source(&source);
	printf("    %s:%d", source.file, source.line);
	if (source.line > 0 && (size_t)source.line <= lines->count) {
		const char *text = lines->word[source.line - 1];

		printf(": %.*s", SOURCE_WIDTH, text + strspn(text, " \t"));
	}
	putchar('\n');
}

static void print_site(const struct run *run, const json_t *site,
		       const char *walker)
{
	uint64_t pc = result_to_address(json_object_get(site, "pc"));
	uint64_t count = result_number(site, "count");
	const char *stop = result_string(site, "stop");

	printf("\n  %s: %s step%s", symbols_describe(run->symbols, pc, false),
	       report_count(count).text, plural(count));
	if (json_object_get(site, "position"))
		printf(", %s", result_string(site, "position"));
	if (json_object_get(site, "verdict"))
		printf("; at step %s, %s",
		       report_count(result_number(site, "step")).text,
		       result_string(site, "verdict"));
	if (*stop && !text_equal(stop, "unstated"))
		printf(text_equal(stop, "end") ? ", yet claimed" :
						 " (stopped: %s)",
		       stop);
	putchar('\n');
	print_source(run, pc);
	printf("    %s: %s\n", result_string(site, "pc"),
	       result_string(site, "instruction"));
	if (json_object_get(site, "chain"))
		report_chains(site, 0, walker, "truth");
	if (json_object_get(site, "step") || json_object_get(site, "first"))
		printf("    %s\n",
		       hint_command(run, walker, results_site_step(site)));
}

/* Whether it is one that the user is asking about. */
static bool is_of_interest(const struct run *task, const json_t *walker,
			   const json_t *site)
{
	const char *name = result_string(walker, "name");

	return !require_covers(task->options, name, NULL) ||
	       require_covers(task->options, name,
			      result_string(site, "position"));
}

/*
 * Neighbouring instructions tend to fail alike, so each function's worst site
 * is taken before any function's second. Required positions come before both.
 */
json_t *verify_pick_sites(const struct run *task, const json_t *walker)
{
	const json_t *sites = json_object_get(walker, "sites");
	size_t limit = verify_sites_shown(task->options);
	json_t *ranks[] = { json_array(), json_array(), json_array(),
			    json_array() };
	json_t *seen[] = { json_object(), json_object() };

	for (size_t i = 0; i < json_array_size(sites); i++) {
		json_t *site = json_array_get(sites, i);
		const char *function = symbols_name(
			task->symbols,
			result_to_address(json_object_get(site, "pc")), false);
		size_t group = !is_of_interest(task, walker, site);
		bool is_first = json_object_get(site, "chain") &&
				!json_object_get(seen[group], function);

		if (is_first)
			json_object_set_new_nocheck(seen[group], function,
						    json_true());
		json_array_append(ranks[2 * group + !is_first], site);
	}
	for (size_t i = 1; i < COUNT_OF(ranks); i++) {
		json_array_extend(ranks[0], ranks[i]);
		json_decref(ranks[i]);
	}
	while (json_array_size(ranks[0]) > limit)
		json_array_remove(ranks[0], json_array_size(ranks[0]) - 1);
	json_decref(seen[0]);
	json_decref(seen[1]);
	return ranks[0];
}

static void print_sites(const struct run *task, const json_t *walker)
{
	const char *name = result_string(walker, "name");
	size_t count = json_array_size(json_object_get(walker, "sites"));
	json_t *picked = verify_pick_sites(task, walker);
	size_t shown = json_array_size(picked);

	if (shown)
		printf("\n%s fails at %s site%s%s:\n", name,
		       report_count(count).text, plural(count),
		       count > shown ? ". The worst, by function" : "");
	for (size_t i = 0; i < shown; i++)
		print_site(task, json_array_get(picked, i), name);
	json_decref(picked);
}

static void print_crashes(const json_t *walker)
{
	const json_t *crashes = json_object_get(walker, "crashes");
	const char *name = result_string(walker, "name");

	for (size_t i = 0; i < json_array_size(crashes); i++) {
		const json_t *crash = json_array_get(crashes, i);
		uint64_t count = result_number(crash, "count");

		printf("%s%s crashed at %s step%s from step %s: %s",
		       i ? "" : "\n", name, report_count(count).text,
		       plural(count),
		       report_count(result_number(crash, "step")).text,
		       result_string(crash, "cause"));
		if (json_object_get(crash, "function"))
			printf(", in %s", result_string(crash, "function"));
		if (json_object_get(crash, "file"))
			printf(" at %s:%" PRIu64, result_string(crash, "file"),
			       result_number(crash, "line"));
		putchar('\n');
	}
	if (json_object_get(walker, "retired"))
		printf("%s was retired at step %s, after 100 hangs; every later step counts as crashed\n",
		       name,
		       report_count(result_number(walker, "retired")).text);
}

static void print_change(const struct run *run, const json_t *change,
			 const char *margin)
{
	uint64_t was = result_number(change, "crashed_was");
	uint64_t now = result_number(change, "crashed_now");

	printf("%s  %s at ", margin, result_string(change, "walker"));
	report_name(result_string(change, "place"));
	if (run->task_count > 1)
		printf(" in task %" PRIu64, result_number(change, "task"));
	printf(": failures %s -> %s",
	       report_count(result_number(change, "was")).text,
	       report_count(result_number(change, "now")).text);
	if (was != now)
		printf(", crashes %s -> %s", report_count(was).text,
		       report_count(now).text);
	putchar('\n');
}

static void print_changes(const struct run *run, const json_t *baseline,
			  const char *kind, const char *margin)
{
	const json_t *changes = json_object_get(baseline, kind);
	size_t count = json_array_size(changes);
	size_t limit = verify_sites_shown(run->options);

	if (limit < CHANGES_SHOWN)
		limit = CHANGES_SHOWN;
	printf("%s%s %s%s %s than in the baseline%s\n", margin,
	       report_count(count).text, result_string(baseline, "by"),
	       plural(count), kind, count ? ":" : "");
	for (size_t i = 0; i < count && i < limit; i++) {
		const json_t *change = json_array_get(changes, i);

		print_change(run, change, margin);
		if (text_equal(kind, "worse") &&
		    json_object_get(change, "step"))
			printf("%s    %s\n", margin,
			       hint_command(
				       &run->task[result_number(change, "task")],
				       result_string(change, "walker"),
				       result_number(change, "step")));
	}
	if (count > limit)
		printf("%s  ... and %s more, which --sites or --json shows\n",
		       margin, report_count(count - limit).text);
}

void verify_print_changes(const struct run *run, const char *margin)
{
	const json_t *baseline = json_object_get(run->json, "baseline");
	const json_t *unmatched = json_object_get(baseline, "unmatched");

	if (text_equal(result_string(baseline, "by"), "function"))
		printf("%sThe ELF file or its steps have changed, so the comparison is by function.\n",
		       margin);
	for (size_t i = 0; i < json_array_size(unmatched); i++)
		printf("%s%s is in only one of the two runs, and was not compared.\n",
		       margin, json_string_value(json_array_get(unmatched, i)));
	print_changes(run, baseline, "better", margin);
	print_changes(run, baseline, "worse", margin);
}

static void print_task(const struct run *run, const struct run *task)
{
	const json_t *walkers = json_object_get(task->json, "walkers");
	const json_t *positions = json_object_get(task->json, "positions");
	uint64_t steps = result_number(task->json, "steps");
	uint64_t unjudged = result_number(task->json, "unjudged");
	const char *stepper = result_string(run->json, "stepper");

	printf("%s steps, %s unjudged", report_count(steps).text,
	       report_count(unjudged).text);
	if (json_object_get(task->json, "skipped"))
		printf(" (%s outside --only)",
		       report_count(result_number(task->json, "skipped")).text);
	if (*stepper && !text_equal(stepper, "interrupt"))
		printf("; stepped by %s\n\n", stepper);
	else if (json_object_get(run->json, "source"))
		printf("; interrupted by %s\n\n",
		       result_string(run->json, "source"));
	else
		puts("\n");
	print_verdicts(walkers, steps - unjudged);
	if (positions && steps > unjudged)
		print_positions(walkers, positions);
	for (size_t i = 0; i < json_array_size(walkers); i++) {
		print_crashes(json_array_get(walkers, i));
		print_sites(task, json_array_get(walkers, i));
	}
}

void verify_print(const struct run *run)
{
	for (size_t i = 0; i < run->task_count; i++) {
		if (run->task_count > 1)
			printf("\n-- %s\n", report_task_name(&run->task[i]));
		print_task(run, &run->task[i]);
	}
	if (run->options->baseline) {
		putchar('\n');
		verify_print_changes(run, "");
	}
}
