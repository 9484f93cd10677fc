/* verify's report: a table of verdicts, then each walker's worst sites. */

#include "base/phrase.h"
#include "commands/verify/verify.h"

#define SOURCE_WIDTH 72
#define DEFAULT_SITES 3
#define CHANGES_SHOWN 20

size_t verify_sites_shown(const struct run *run)
{
	const char *sites = verify_options(run)->sites;

	return sites ? strtoul(sites, NULL, 10) : DEFAULT_SITES;
}

size_t verify_examples(const struct run *run)
{
	size_t shown = verify_sites_shown(run);

	return shown > VERIFY_EXAMPLES ? shown : VERIFY_EXAMPLES;
}

static void print_verdicts(const struct results *results)
{
	struct words cells = { 0 };
	size_t columns;

	WORDS_ADD(&cells, "walker", "score");
	for (const struct field *each = verdict_counts_fields; each->key;
	     each++)
		words_add(&cells, each->key);
	columns = cells.count;
	array_each(walker, &results->walkers) {
		const struct verdict_counts *counts = &walker->all.verdicts;

		WORDS_ADD(&cells, walker->name,
			  phrase_percent(counts->exact,
					 results->steps - results->unjudged));
		for (const struct field *each = verdict_counts_fields;
		     each->key; each++)
			words_add(&cells,
				  phrase_count(fields_number(counts, each)));
	}
	report_table(&cells, columns);
}

/* Each walker's score in each position that has steps. */
static void print_positions(const struct results *results)
{
	struct words cells = { 0 };

	WORDS_ADD(&cells, "position", "steps");
	array_each(walker, &results->walkers)
		words_add(&cells, walker->name);
	for (int i = 0; i < POSITIONS; i++) {
		uint64_t steps = results->positions.in[i];

		if (!steps)
			continue;
		WORDS_ADD(&cells, results_position_name(i),
			  phrase_count(steps));
		array_each(walker, &results->walkers) {
			const struct verdict_counts *counts =
				&walker->in[i].verdicts;

			/* A saved log may have lost the tally, or part of it. */
			words_add(&cells,
				  verdicts_judged(counts) == steps ?
					  phrase_percent(counts->exact, steps) :
					  "-");
		}
	}
	putchar('\n');
	report_table(&cells, 2 + results->walkers.count);
}

/* The same in each module. */
static void print_modules(const struct run *task)
{
	const struct results *results = task->state;
	struct words names = layouts_names(&task->layouts), cells = { 0 };

	WORDS_ADD(&cells, "module", "steps");
	array_each(walker, &results->walkers)
		words_add(&cells, walker->name);
	words_add(&names, SYMBOLS_NO_MODULE);
	words_each(name, &names) {
		const struct interned *judged = intern_find(
			&results->module_judged, name, strlen(name));
		struct verdict_counts counts;

		if (!judged)
			continue;
		WORDS_ADD(&cells, phrase_printable(name),
			  phrase_count(judged->value));
		array_each(walker, &results->walkers)
			words_add(&cells,
				  results_in_module(task, walker, name,
						    &counts) ?
					  phrase_percent(counts.exact,
							 judged->value) :
					  "-");
	}
	putchar('\n');
	report_table(&cells, 2 + results->walkers.count);
}

static void print_source(const struct symbols *symbols, uint64_t pc)
{
	struct source_line source = symbols_line(symbols, pc, false);
	const struct words *lines;

	if (!source.file)
		return;
	lines = source_lines(&source);
	printf("    %s:%d", source.file, source.line);
	if (source.line > 0 && (size_t)source.line <= lines->count) {
		const char *text = lines->word[source.line - 1];

		printf(": %.*s", SOURCE_WIDTH, text + strspn(text, " \t"));
	}
	putchar('\n');
}

static void print_site(const struct run *task, const struct site *site,
		       const char *walker)
{
	const struct symbols *symbols = results_site_symbols(task, site);
	const char *others = others_describe(task->state, NULL, site);
	struct words chain =
		symbols_describe_chain(symbols, &site->chain, false);
	struct words truth =
		symbols_describe_chain(symbols, &site->truth, false);

	printf("\n  %s%s: %s",
	       phrase_printable(symbols_describe(symbols, site->pc, false)),
	       symbols_in_library(symbols, site->pc, false),
	       phrase_counted(site->count, "step"));
	if (HAS(site, position))
		printf(", %s", site->position);
	if (HAS(site, verdict))
		printf("; at step %s%s, %s", phrase_count(site->step),
		       site->thread ?
			       phrase(" in thread %" PRIu64, site->thread) :
			       "",
		       site->verdict);
	if (*site->stop && !text_equal(site->stop, "unstated"))
		printf(text_equal(site->stop, "end") ? ", yet claimed" :
						       " (stopped: %s)",
		       site->stop);
	putchar('\n');
	print_source(symbols, site->pc);
	printf("    0x%" PRIx64 ": %s\n", site->pc,
	       disassembly_at(symbols, site->pc));
	if (others)
		printf("    Of these steps, %s\n", others);
	if (HAS(site, chain))
		report_chains(&chain, &truth, 0, walker, "truth");
	if (HAS(site, step) || HAS(site, first))
		printf("    %s\n",
		       hint_command(task, walker, results_site_step(site)));
}

/* Whether the site is in a position that --require names, if it names any. */
static bool is_of_interest(const struct run *task, const char *walker,
			   const struct site *site)
{
	return !require_covers(task, walker, ANY_POSITION) ||
	       require_covers(task, walker, results_position(site->position));
}

/*
 * Neighbouring instructions tend to fail alike, so each function's worst site
 * is taken before any function's second. Required positions come before both.
 */
site_list verify_pick_sites(const struct run *task,
			    const struct walker_results *walker)
{
	size_t limit = verify_sites_shown(task);
	site_list ranks[4] = { 0 }, picked = { 0 };
	site_list sites = others_sites(task, walker);
	struct intern seen[2] = { 0 };

	array_each(site, &sites) {
		size_t group = !is_of_interest(task, walker->name, site);
		uint64_t *examples = intern_text_value(
			&seen[group],
			symbols_name(results_site_symbols(task, site), site->pc,
				     false));
		bool is_first = HAS(site, chain) && !(*examples)++;

		*array_add(&ranks[2 * group + !is_first]) = *site;
	}
	for (size_t i = 0; i < COUNT_OF(ranks); i++) {
		array_each(site, &ranks[i])
			if (picked.count < limit)
				*array_add(&picked) = *site;
		free(ranks[i].item);
	}
	return picked;
}

static void print_sites(const struct run *task,
			const struct walker_results *walker)
{
	site_list picked = verify_pick_sites(task, walker);
	const char *others = others_describe(task->state, walker, NULL);
	const char *against = verify_options(task)->against;
	size_t count = others_sites(task, walker).count;

	if (!picked.count)
		return;
	putchar('\n');
	if (others)
		printf("Of the %s at which %s fails, %s.\n",
		       phrase_counted(verdicts_failed(&walker->all.verdicts),
				      "step"),
		       walker->name, others);
	printf("%s fails at %s%s%s:\n", walker->name,
	       phrase_counted(count, "site"),
	       against ? phrase(" where %s is right", against) : "",
	       count > picked.count ? ". The worst, by function" : "");
	array_each(site, &picked)
		print_site(task, site, walker->name);
}

static void print_change(const struct run *run, const struct change *change,
			 const char *margin)
{
	printf("%s  %s at %s", margin, change->walker,
	       phrase_printable(change->place));
	if (run->task_count > 1)
		printf(" in task %zu", change->task);
	printf(": failures %s -> %s", phrase_count(change->was),
	       phrase_count(change->now));
	if (change->crashed_was != change->crashed_now)
		printf(", crashes %s -> %s", phrase_count(change->crashed_was),
		       phrase_count(change->crashed_now));
	putchar('\n');
}

static void print_changes(const struct run *run,
			  const struct baseline *baseline, bool worse,
			  const char *margin)
{
	const change_list *changes = worse ? &baseline->worse :
					     &baseline->better;
	size_t count = changes->count, limit = verify_sites_shown(run);

	if (limit < CHANGES_SHOWN)
		limit = CHANGES_SHOWN;
	printf("%s%s %s than in the baseline%s\n", margin,
	       phrase_counted(count, baseline_unit(baseline)),
	       worse ? "worse" : "better", count ? ":" : "");
	for (size_t i = 0; i < count && i < limit; i++) {
		const struct change *change = &changes->item[i];
		const char *hint;

		print_change(run, change, margin);
		if (!worse || !change->site)
			continue;
		hint = hint_command(&run->task[change->task], change->walker,
				    results_site_step(change->site));
		printf("%s    %s\n", margin, phrase_lines(hint, margin));
	}
	if (count > limit)
		printf("%s  ... and %s more, which --sites or --json shows\n",
		       margin, phrase_count(count - limit));
}

void verify_print_changes(const struct run *run, const char *margin)
{
	const struct baseline *baseline =
		((struct results *)run->state)->baseline;

	if (!baseline->by_site)
		printf("%sThe ELF file or its steps have changed, so the comparison is by function.\n",
		       margin);
	words_each(name, &baseline->unmatched)
		printf("%s%s is in only one of the two runs, and was not compared.\n",
		       margin, name);
	print_changes(run, baseline, false, margin);
	print_changes(run, baseline, true, margin);
}

static int compare_walkers(const void *left, const void *right)
{
	const struct walker_results *a = left, *b = right;

	return COMPARE(own_walker_is_built_in(a->name), own_walker_is_built_in(b->name)) ?:
		       COMPARE(a->number, b->number);
}

/* What each name stands for, unless it is one of ours. */
static void print_origins(const struct run *task)
{
	const struct results *results = task->state;

	array_each(walker, &results->walkers) {
		const char *origin = own_walker_origin(&task->options->walkers,
						       task->isa, walker->name);

		if (origin && HAS(walker, version))
			origin = phrase("%s, version %s", origin,
					walker->version);
		if (origin || HAS(walker, version))
			printf("Judged as %s: %s\n", walker->name,
			       phrase_printable(origin ?: walker->version));
	}
}

static void print_task(const struct run *task,
		       const struct source_record *source)
{
	struct results *results = task->state;

	/* The user's own come first. JSON and TAP keep the order of the run. */
	array_sort(&results->walkers, compare_walkers);
	printf("%s steps, %s unjudged", phrase_count(results->steps),
	       phrase_count(results->unjudged));
	partial_print_skipped(results);
	if (*source->stepper && !text_equal(source->stepper, "interrupt"))
		printf("; stepped by %s", source->stepper);
	else if (HAS(source, name))
		printf("; interrupted by %s", source->name);
	putchar('\n');
	print_origins(task);
	putchar('\n');
	print_verdicts(results);
	if (HAS(&results->positions, in[BODY]) &&
	    results->steps > results->unjudged)
		print_positions(results);
	if (results->libraries.count && results->module_judged.count)
		print_modules(task);
	partial_print_shares(results);
	instructions_print(task);
	array_each(walker, &results->walkers) {
		report_crashes(task, walker->name, &walker->crashes, "step");
		print_sites(task, walker);
	}
	registers_print(task);
}

void verify_print(const struct run *run)
{
	run_each_task(task, run) {
		if (task != run)
			printf("\n-- %s\n", session_task_name(task));
		print_task(task, &run->source);
	}
	if (verify_options(run)->baseline) {
		putchar('\n');
		verify_print_changes(run, "");
	}
}
