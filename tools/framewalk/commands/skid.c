/* framewalk skid: scores the skid policies, and shows how each one fails. */
#include <inttypes.h>

#include "report/report.h"

static void start(struct run *run)
{
	const struct options *options = run->options;

	session_boot_walker(run);
	session_boot_argument(run, "skid", options->skid);
	session_boot_argument(run, "seed", options->seed);
}

static void take_example(struct run *run, json_t *result,
			 const struct log_record *record)
{
	json_t *example = result_append(result, "examples");
	const struct run *task = session_task(run, record);

	result_copy(
		example, record,
		"kind$ task step distance valid? claimed? latch@ interrupt@ chain[ truth[");
	annotate_chain(example, "chain", task->symbols);
	annotate_chain(example, "truth", task->symbols);
}

static void take(struct run *run, const struct log_record *record)
{
	json_t *result = result_last(run->json, "results");

	if (log_is(record, "skid")) {
		result = result_append(run->json, "results");
		result_copy(
			result, record,
			"skid policy$ samples exact truncated missing extra wrong claimed silent invalid at_interrupt unjudged cost_mean cost_max");
		result_array(result, "examples");
	} else if (log_is(record, "example") && result) {
		take_example(run, result, record);
	}
}

static const char *skid_of(const json_t *result)
{
	if (json_is_string(json_object_get(result, "skid")))
		return result_string(result, "skid");
	return text_format("%" PRIu64, result_number(result, "skid"));
}

static const json_t *find_result(const json_t *results, const char *skid,
				 const char *policy)
{
	for (size_t i = 0; i < json_array_size(results); i++) {
		const json_t *result = json_array_get(results, i);

		if (text_equal(skid_of(result), skid) &&
		    text_equal(result_string(result, "policy"), policy))
			return result;
	}
	return NULL;
}

static void add_share(struct table *table, const json_t *result,
		      const char *key)
{
	report_cell(table, "%s",
		    report_percent(result_number(result, key),
				   result_number(result, "samples"))
			    .text);
}

static void add_count(struct table *table, const json_t *result,
		      const char *key)
{
	if (!json_object_get(result, key))
		report_cell(table, "-");
	else
		report_cell(table, "%s",
			    report_count(result_number(result, key)).text);
}

static const char *const policies[] = { "mixed", "interrupt", "corrected" };

static void print_table(const json_t *results)
{
	struct table table = { .left_columns = 1 };

	WORDS_ADD(&table.cells, "skid", "samples", "unjudged", "mixed",
		  "interrupt", "corrected", "claimed", "silent", "cost");
	table.columns = table.cells.count;
	for (size_t i = 0; i < json_array_size(results); i++) {
		const json_t *result = json_array_get(results, i);
		const char *skid = skid_of(result);

		if (!text_equal(result_string(result, "policy"), "corrected"))
			continue;
		words_add(&table.cells, skid);
		add_count(&table, result, "samples");
		add_count(&table, result, "unjudged");
		for (size_t p = 0; p < COUNT_OF(policies); p++)
			add_share(&table,
				  find_result(results, skid, policies[p]),
				  "exact");
		add_share(&table, result, "claimed");
		add_count(&table, result, "silent");
		add_count(&table, result, "cost_mean");
	}
	report_table(&table);
}

static void print_example(const struct run *run, const json_t *result,
			  const json_t *example)
{
	const char *policy = result_string(result, "policy");
	uint64_t latch = result_to_address(json_object_get(example, "latch"));
	uint64_t late =
		result_to_address(json_object_get(example, "interrupt"));
	uint64_t distance = result_number(example, "distance");
	const char *kind = result_string(example, "kind");
	uint64_t number = result_number(example, "task");
	const struct run *task =
		&run->task[number < run->task_count ? number : 0];

	printf("\n  %s, %s: %s of the samples at skid %s\n", policy, kind,
	       report_percent(result_number(result, kind),
			      result_number(result, "samples"))
		       .text,
	       skid_of(result));
	if (run->task_count > 1)
		printf("    in task %" PRIu64 "\n", number);
	printf("    step %s: latched at %s, interrupted %" PRIu64
	       " later at %s\n",
	       report_count(result_number(example, "step")).text,
	       symbols_describe(task->symbols, latch, false), distance,
	       symbols_describe(task->symbols, late, false));
	if (!json_is_true(json_object_get(example, "valid")))
		puts("    a system call or a signal in between made the latch invalid");
	report_chains(example, 1, "its callers", "the callers at the latch");
}

/* One example of each kind, from the first skid at which it occurs. */
static void print_examples(const struct run *run, const json_t *results,
			   const char *policy)
{
	struct words shown = { 0 };

	for (size_t r = 0; r < json_array_size(results); r++) {
		const json_t *result = json_array_get(results, r);
		const json_t *examples = json_object_get(result, "examples");

		if (!text_equal(result_string(result, "policy"), policy))
			continue;
		for (size_t i = 0; i < json_array_size(examples); i++) {
			const json_t *example = json_array_get(examples, i);
			const char *kind = result_string(example, "kind");

			if (words_contain(&shown, kind))
				continue;
			words_add(&shown, kind);
			print_example(run, result, example);
		}
	}
}

static void print(const struct run *run)
{
	const json_t *results = json_object_get(run->json, "results");
	const char *source = result_string(run->json, "source");
	uint64_t steps = result_number(run->json, "steps");

	printf("%s steps, each one a latch point; interrupted by %s\n\n",
	       steps ? report_count(steps).text : "An unknown number of",
	       *source ? source : "an unknown source");
	print_table(results);
	puts("\nUnder each policy: the share of samples whose callers are those of the latched\n"
	     "instruction. claimed, silent and cost (instructions a sample) are corrected's.");
	for (size_t i = 0; i < COUNT_OF(policies); i++)
		print_examples(run, results, policies[i]);
}

static int skid(const struct options *options)
{
	static const struct mode mode = {
		.name = "skid",
		.summary = "skid",
		.start = start,
		.take = take,
		.print = print,
	};

	session_one_walker(options);
	return session_run(options, &mode);
}

const struct command skid_command = {
	.name = "skid",
	.bit = COMMAND_SKID,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Judge the policies for samples whose interrupt comes late",
	.description =
		"Latches every instruction, takes its sample some instructions later, and checks\n"
		"whether each policy finds the callers that the latched instruction had.\n"
		"\n"
		"  mixed      walks from the latched pc with the late registers: a bug\n"
		"  interrupt  walks from the late registers, as Linux does\n"
		"  corrected  rebuilds the chain as it was at the latch",
	.example = "framewalk skid --skid 4,8,0-16 demo.c",
	.run = skid,
};
