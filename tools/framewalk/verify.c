/* framewalk verify: gathers the judge's results, and writes --steps. */
#include "verify.h"

#include <stdlib.h>

#include "report.h"

#define DEFAULT_SITES 3
#define DEFAULT_EXAMPLES 256 /* the firmware's */
#define FAILURES "truncated missing extra wrong crashed "

/* A line of --steps is made of a `step` record and the `walk`s after it. */
struct steps_file {
	struct output output;
	bool line_open;
	struct buffer verdicts;
	struct buffer stops;
};

size_t verify_sites_shown(const struct options *options)
{
	return options->sites ? strtoul(options->sites, NULL, 10) :
				DEFAULT_SITES;
}

static void add_walkers(struct words *chosen, const struct isa *isa,
			const struct words *names)
{
	for (size_t i = 0; i < names->count; i++)
		if (isa_has_walker(isa, names->word[i]) &&
		    !words_contain(chosen, names->word[i]))
			words_add(chosen, names->word[i]);
}

static void start(struct run *run)
{
	static struct steps_file file;
	const struct options *options = run->options;
	const struct isa *isa = run->program->isa;
	struct words walkers = { 0 };

	if (!options->walkers.count)
		words_add_each(&walkers, isa->list[ISA_WALKERS]);
	add_walkers(&walkers, isa, &options->walkers);
	add_walkers(&walkers, isa, &options->required);
	session_boot_argument(run, "walkers", words_join(&walkers, ","));
	if (verify_sites_shown(options) > DEFAULT_EXAMPLES)
		session_boot_argument(run, "examples", options->sites);
	if (options->steps_file)
		session_boot_argument(run, "log-steps", "1");

	file.line_open = false;
	file.output = program_open_output(run->program, options,
					  options->steps_file, 0666);
	run->state = &file;
}

static void end_line(struct steps_file *file)
{
	if (file->line_open)
		fprintf(file->output.stream,
			"}, \"verdicts\": {%s}, \"stops\": {%s}}\n",
			file->verdicts.size ? file->verdicts.bytes : "",
			file->stops.size ? file->stops.bytes : "");
	file->verdicts.size = file->stops.size = 0;
	file->line_open = false;
}

static void take_step(struct steps_file *file, const struct log_record *record)
{
	FILE *stream = file->output.stream;

	end_line(file);
	fprintf(stream, "{\"step\": %s, %s\"truth\": ", log_text(record, "n"),
		log_number(record, "unjudged") ? "\"unjudged\": true, " : "");
	result_write_chain(stream, record, "truth");
	fputs(", \"chains\": {", stream);
	file->line_open = true;
}

static void add_member(struct buffer *members, const struct log_record *record,
		       const char *key)
{
	char text[128];
	int size = snprintf(text, sizeof(text), "%s\"%.48s\": \"%.48s\"",
			    members->size ? ", " : "",
			    log_text(record, "walker"), log_text(record, key));

	if (log_find(record, key))
		buffer_add(members, text, (size_t)size);
}

static void take_walk(struct steps_file *file, const struct log_record *record)
{
	fprintf(file->output.stream,
		"%s\"%s\": ", file->verdicts.size ? ", " : "",
		log_text(record, "walker"));
	result_write_chain(file->output.stream, record, "chain");
	add_member(&file->verdicts, record, "verdict");
	add_member(&file->stops, record, "stop");
}

static void take_walker(struct run *run, const struct log_record *record)
{
	json_t *walker = result_append(run->json, "walkers");

	result_copy(walker, record, "name$ exact " FAILURES "claimed silent");
	result_object(walker, "stops");
	result_array(walker, "sites");
}

static void take(struct run *run, const struct log_record *record)
{
	json_t *walker = result_last(run->json, "walkers");
	struct steps_file *file = run->state;

	if (log_is(record, "step") && file->output.stream)
		take_step(file, record);
	else if (log_is(record, "walk") && file->line_open)
		take_walk(file, record);
	else if (log_is(record, "verify"))
		result_copy(run->json, record, "steps unjudged");
	else if (log_is(record, "walker"))
		take_walker(run, record);
	else if (log_is(record, "stop") && walker)
		json_object_set_new(
			result_object(walker, "stops"),
			log_text(record, "reason"),
			json_integer((json_int_t)log_number(record, "count")));
	else if (log_is(record, "site") && walker)
		result_copy(result_append(walker, "sites"), record,
			    "pc@ count " FAILURES
			    "silent step verdict$ stop$ depth chain[ truth[");
}

/* The worst first. Among equals, those that have an example. */
static int compare_sites(const void *left, const void *right)
{
	const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
	int order =
		COMPARE(result_number(b, "count"), result_number(a, "count"));

	if (!order)
		order = COMPARE(!json_object_get(a, "chain"),
				!json_object_get(b, "chain"));
	return order ? order :
		       COMPARE(result_to_address(json_object_get(a, "pc")),
			       result_to_address(json_object_get(b, "pc")));
}

static void annotate_site(struct run *run, json_t *site)
{
	annotate_place(site, run->symbols,
		       result_to_address(json_object_get(site, "pc")), false);
	if (json_object_get(site, "chain")) {
		annotate_chain(site, "chain", run->symbols);
		annotate_chain(site, "truth", run->symbols);
	}
}

static void finish(struct run *run)
{
	json_t *walkers = result_array(run->json, "walkers");
	struct steps_file *file = run->state;
	json_t *wanted = json_array();

	end_line(file);
	output_commit(&file->output);
	for (size_t i = 0; i < json_array_size(walkers); i++) {
		json_t *walker = json_array_get(walkers, i);
		json_t *sites = result_array(walker, "sites");

		result_sort(sites, compare_sites);
		sites = run->options->json ? json_incref(sites) :
					     verify_pick_sites(run, walker);
		json_array_extend(wanted, sites);
		json_decref(sites);
	}
	for (size_t i = 0; i < json_array_size(wanted); i++)
		annotate_site(run, json_array_get(wanted, i));
	annotate_instructions(wanted, run->program);
	json_decref(wanted);
}

static void check_required(struct run *run)
{
	json_t *walkers = json_object_get(run->json, "walkers");
	uint64_t judged = result_number(run->json, "steps") -
			  result_number(run->json, "unjudged");

	for (size_t i = 0; i < json_array_size(walkers); i++) {
		const json_t *walker = json_array_get(walkers, i);
		const char *name = result_string(walker, "name");
		uint64_t failed = judged - result_number(walker, "exact");

		if (!failed || !words_contain(&run->options->required, name))
			continue;
		message("%s: --require %s failed: it is not exact at %s of %s steps",
			run->program->isa->name, name,
			report_count(failed).text, report_count(judged).text);
		if (run->status == STATUS_DONE)
			run->status = STATUS_CHECK_FAILED;
	}
}

static int verify(const struct options *options)
{
	static const struct mode mode = {
		.name = "verify",
		.summary = "verify",
		.start = start,
		.take = take,
		.finish = finish,
		.print = verify_print,
		.conclude = check_required,
	};

	return session_run(options, &mode);
}

const struct command verify_command = {
	.name = "verify",
	.bit = COMMAND_VERIFY,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Judge stack walkers at every instruction",
	.description =
		"Interrupts the task before every instruction, runs each walker, and compares its\n"
		"chain with the truth: the calls that really ran and have not returned.\n"
		"\n"
		"  exact      equal to the truth        extra    entries added\n"
		"  truncated  a prefix of the truth     wrong    anything else\n"
		"  missing    entries left out          crashed  the walker faulted or hung\n"
		"  claimed    the walker said that the chain is whole\n"
		"  silent     claimed, yet not exact",
	.example =
		"framewalk verify --cc clang --walker cfi --require exact demo.c",
	.run = verify,
};
