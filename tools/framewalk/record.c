/* framewalk record: samples become a call graph, --samples and --folded. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "call_graph.h"
#include "fwalk.h"
#include "report.h"

#define FUNCTIONS_SHOWN 10

/* A sample with a long skid arrives after at most this many later ones. */
#define REORDER_WINDOW (FWALK_MAX_SKID + 1)

struct recording {
	struct output samples_file;
	struct output folded_file;
	/* Lines of --samples that wait their turn, by number modulo the window. */
	char *waiting[REORDER_WINDOW];
	uint64_t next_line;
	struct call_node chains;
	/* One level deep: the function of each sample's own address. */
	struct call_node addresses;
	uint64_t claimed;
};

static void start(struct run *run)
{
	static struct recording recording;
	const struct options *options = run->options;

	recording = (struct recording){
		.samples_file = program_open_output(
			run->program, options, options->samples_file, 0666),
		.folded_file = program_open_output(run->program, options,
						   options->folded_file, 0666),
	};
	run->state = &recording;
	if (options->walkers.count)
		session_boot_argument(run, "walkers", options->walkers.word[0]);
	session_boot_argument(run, "period", options->period);
	/* A policy can be tried without skid, too. */
	session_boot_argument(
		run, "skid",
		options->skid_policy && !options->skid ? "0" : options->skid);
	session_boot_argument(run, "skid-policy", options->skid_policy);
	session_boot_argument(run, "seed", options->seed);
}

static void write_lines_before(struct recording *recording, uint64_t number)
{
	for (; recording->next_line < number; recording->next_line++) {
		char **line = &recording->waiting[recording->next_line %
						  REORDER_WINDOW];

		if (*line)
			fputs(*line, recording->samples_file.stream);
		free(*line);
		*line = NULL;
	}
}

static const char *boolean(const struct log_record *record, const char *key)
{
	return log_number(record, key) ? "true" : "false";
}

/* The log states the period only after the samples, so its defaults are here. */
static uint64_t period_of(const struct run *run)
{
	if (run->options->period)
		return strtoull(run->options->period, NULL, 10);
	return json_is_true(json_object_get(run->json, "source_exact")) ?
		       1000 :
		       1000000;
}

static void write_sample(struct run *run, const struct log_record *record)
{
	struct recording *recording = run->state;
	uint64_t number = log_number(record, "n");
	size_t size;
	FILE *line;

	if (number >= REORDER_WINDOW)
		write_lines_before(recording, number - REORDER_WINDOW + 1);
	line = open_memstream(&recording->waiting[number % REORDER_WINDOW],
			      &size);
	if (!line)
		message_fail(STATUS_RUN_FAILED, "out of memory");
	fprintf(line,
		"{\"sample\": %" PRIu64 ", \"step\": %" PRIu64
		", \"address\": \"%s\", \"exact_address\": %s, \"claimed\": %s, \"stop\": \"%s\", \"chain\": ",
		number, number * period_of(run), log_text(record, "address"),
		boolean(record, "exact_address"), boolean(record, "claimed"),
		log_text(record, "stop"));
	result_write_chain(line, record, "chain");
	fputs("}\n", line);
	fclose(line);
}

static void take_sample(struct run *run, const struct log_record *record)
{
	static uint64_t chain[LOG_MAX_STACK];
	static const char *names[LOG_MAX_STACK];
	struct recording *recording = run->state;
	size_t count = log_list(record, "chain", chain, COUNT_OF(chain));
	const char *function = symbols_name(
		run->symbols, log_number(record, "address"), false);

	if (count > COUNT_OF(chain))
		count = COUNT_OF(chain);
	for (size_t i = 0; i < count; i++)
		names[i] = symbols_name(run->symbols, chain[i], i > 0);
	call_graph_add(&recording->chains, names, count);
	call_graph_add(&recording->addresses, &function, 1);
	recording->claimed += log_number(record, "claimed");
	if (recording->samples_file.stream)
		write_sample(run, record);
}

static void take(struct run *run, const struct log_record *record)
{
	if (log_is(record, "sample"))
		take_sample(run, record);
	else if (log_is(record, "record"))
		result_copy(
			run->json, record,
			"walker$ period samples lost unfinished skid policy$ seed invalid overhead per_sample");
}

static int compare_functions(const void *left, const void *right)
{
	const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
	int order = COMPARE(result_number(b, "samples"),
			    result_number(a, "samples"));

	return order ? order :
		       strcmp(result_string(a, "name"),
			      result_string(b, "name"));
}

static void finish(struct run *run)
{
	struct recording *recording = run->state;
	json_t *functions;

	write_lines_before(recording, recording->next_line + REORDER_WINDOW);
	output_commit(&recording->samples_file);
	if (recording->folded_file.stream)
		call_graph_write_folded(&recording->chains,
					recording->folded_file.stream);
	output_commit(&recording->folded_file);

	json_object_set_new(run->json, "claimed",
			    json_integer((json_int_t)recording->claimed));
	functions = result_array(run->json, "functions");
	for (size_t i = 0; i < recording->addresses.child_count; i++) {
		const struct call_node *node = recording->addresses.child[i];

		json_array_append_new(
			functions,
			json_pack("{sosI}", "name", result_text(node->name),
				  "samples", (json_int_t)node->self));
	}
	result_sort(functions, compare_functions);
}

static void print_settings(const struct run *run, uint64_t samples)
{
	const json_t *json = run->json;

	printf("%s sample%s, %s lost; one every %s %s, by %s (event: %s)\n",
	       report_count(samples).text, samples == 1 ? "" : "s",
	       report_count(result_number(json, "lost")).text,
	       report_count(result_number(json, "period")).text,
	       result_string(json, "unit"), result_string(json, "source"),
	       result_string(json, "event"));
	if (!json_is_true(json_object_get(json, "source_exact")))
		puts("This source cannot stop at a chosen instruction, so the period is approximate.");
	printf("walker %s", result_string(json, "walker"));
	if (run->options->skid)
		printf("; skid %s, policy %s, %s invalid latches",
		       run->options->skid, result_string(json, "policy"),
		       report_count(result_number(json, "invalid")).text);
	printf(samples ? "; %s of the chains claimed\n" : "\n",
	       report_percent(result_number(json, "claimed"), samples).text);
}

static void print(const struct run *run)
{
	const json_t *functions = json_object_get(run->json, "functions");
	uint64_t samples = result_number(run->json, "samples");
	struct recording *recording = run->state;

	print_settings(run, samples);
	if (!samples) {
		puts("\nThe task ended before its first sample. Try a shorter --period.");
		return;
	}
	putchar('\n');
	call_graph_print(&recording->chains);
	printf("\n%7s %6s  %s\n", "samples", "share", "function");
	for (size_t i = 0;
	     i < json_array_size(functions) && i < FUNCTIONS_SHOWN; i++) {
		const json_t *function = json_array_get(functions, i);
		uint64_t count = result_number(function, "samples");

		printf("%7s %6s  %s\n", report_count(count).text,
		       report_percent(count, samples).text,
		       result_string(function, "name"));
	}
}

static int record(const struct options *options)
{
	static const struct mode mode = {
		.name = "record",
		.summary = "record",
		.start = start,
		.take = take,
		.finish = finish,
		.print = print,
	};

	session_one_walker(options);
	if (options->samples_file && options->folded_file &&
	    text_equal(options->samples_file, options->folded_file))
		message_fail(STATUS_BAD_INPUT,
			     "--samples and --folded name the same file");
	return session_run(options, &mode);
}

const struct command record_command = {
	.name = "record",
	.bit = COMMAND_RECORD,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Sample a task, and print its call graph",
	.description =
		"Interrupts the task once a period, walks its stack, and prints the call graph\n"
		"and the busiest functions. With --skid, each interrupt arrives some instructions\n"
		"after the sampled one, as on hardware that latches the sampled address.",
	.example = "framewalk record --period 100 --folded demo.folded demo.c",
	.run = record,
};
