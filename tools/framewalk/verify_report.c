/* verify's report: a table of verdicts, then each walker's worst sites. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "process.h"
#include "report.h"
#include "verify.h"

#define SOURCE_WIDTH 72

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

/* NULL if the file is not there. newlib's sources lie under build/. */
static FILE *open_source(const struct source_line *source)
{
	const char *directory = source->directory;
	struct stat status;
	char *path;

	if (*source->file == '/')
		directory = "";
	else if (text_starts(source->file, "newlib/") && *directory != '/')
		directory = process_built_file("");
	path = text_format("%s/%s", directory, source->file);
	return !stat(path, &status) && S_ISREG(status.st_mode) ?
		       fopen(path, "re") :
		       NULL;
}

static void print_source(const struct run *run, uint64_t pc)
{
	struct source_line source = symbols_line(run->symbols, pc, false);
	FILE *stream = source.file ? open_source(&source) : NULL;
	size_t capacity = 0;
	char *line = NULL;
	int number = 0;

	if (!source.file)
		return;
	printf("    %s:%d", source.file, source.line);
	while (stream && getline(&line, &capacity, stream) >= 0) {
		if (++number == source.line) {
			char *text = line + strspn(line, " \t");

			text[strcspn(text, "\r\n")] = '\0';
			printf(": %.*s", SOURCE_WIDTH, text);
			break;
		}
	}
	putchar('\n');
	free(line);
	if (stream)
		fclose(stream);
}

static void print_site(const struct run *run, const json_t *site,
		       const char *walker)
{
	uint64_t pc = result_to_address(json_object_get(site, "pc"));
	uint64_t count = result_number(site, "count");
	const char *stop = result_string(site, "stop");

	printf("\n  %s: %s step%s", symbols_describe(run->symbols, pc, false),
	       report_count(count).text, count == 1 ? "" : "s");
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
}

/*
 * Neighbouring instructions tend to fail alike, so each function's worst site
 * is taken before any function's second.
 */
json_t *verify_pick_sites(const struct run *run, const json_t *walker)
{
	const json_t *sites = json_object_get(walker, "sites");
	size_t limit = verify_sites_shown(run->options);
	json_t *picked = json_array(), *others = json_array();
	struct words functions = { 0 };

	for (size_t i = 0; i < json_array_size(sites); i++) {
		json_t *site = json_array_get(sites, i);
		const char *function = symbols_name(
			run->symbols,
			result_to_address(json_object_get(site, "pc")), false);
		bool is_first = json_object_get(site, "chain") &&
				!words_contain(&functions, function);

		if (is_first)
			words_add(&functions, function);
		json_array_append(is_first ? picked : others, site);
	}
	json_array_extend(picked, others);
	json_decref(others);
	while (json_array_size(picked) > limit)
		json_array_remove(picked, json_array_size(picked) - 1);
	return picked;
}

static void print_sites(const struct run *run, const json_t *walker)
{
	const char *name = result_string(walker, "name");
	size_t count = json_array_size(json_object_get(walker, "sites"));
	json_t *picked = verify_pick_sites(run, walker);
	size_t shown = json_array_size(picked);

	if (shown)
		printf("\n%s fails at %s site%s%s:\n", name,
		       report_count(count).text, count == 1 ? "" : "s",
		       count > shown ? ". The worst, by function" : "");
	for (size_t i = 0; i < shown; i++)
		print_site(run, json_array_get(picked, i), name);
	json_decref(picked);
}

void verify_print(const struct run *run)
{
	const json_t *walkers = json_object_get(run->json, "walkers");
	uint64_t steps = result_number(run->json, "steps");
	uint64_t unjudged = result_number(run->json, "unjudged");

	printf("%s steps, %s unjudged; interrupted by %s\n\n",
	       report_count(steps).text, report_count(unjudged).text,
	       result_string(run->json, "source"));
	print_verdicts(walkers, steps - unjudged);
	for (size_t i = 0; i < json_array_size(walkers); i++)
		print_sites(run, json_array_get(walkers, i));
}
