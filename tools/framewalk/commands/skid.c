/* framewalk skid: scores the skid policies, and shows how each one fails. */

#include "base/phrase.h"
#include "base/verdicts.h"
#include "commands/mode.h"
#include "commands/shared_options.h"

#define LONG_STEPS 200000

struct skid_options {
	struct session_options session;
	const char *skid;
	const char *budget;
	const char *seed;
	const char *period;
};

static const struct option_spec option_table[] = {
	{ .group = one_walker_group },
	{ .group = stepper_group },
	{ "--skid", "N|A-B,...", OPTION(skids, skid_options, skid),
	  .most = LOG_MAX_SKIDS,
	  .help = "The skids to try: N instructions, or a random A to B. Default: 0,1,2,4,8,16,32" },
	{ "--period", "N", OPTION(number, skid_options, period), .least = 1,
	  .most = UINT32_MAX,
	  .help = "For long runs: latch only every Nth step. Best a prime" },
	OPTION_GROUP(budget_group, skid_options, budget),
	OPTION_GROUP(seed_group, skid_options, seed),
	{ .group = task_group },
	{ .group = session_group },
	{ 0 },
};

/* The first sample that failed in one way. */
struct example {
	struct presence present;
	const char *kind; /* a verdict, or "silent" */
	uint64_t task, step, distance, latch, interrupt, layout;
	bool valid, claimed;
	struct numbers chain, truth;
};

static const struct field example_fields[] = {
	FIELD(example, kind),	       FIELD(example, task),
	FIELD(example, step),	       FIELD(example, distance),
	FIELD(example, valid),	       FIELD(example, claimed),
	ADDRESS_FIELD(example, latch), ADDRESS_FIELD(example, interrupt),
	FIELD(example, chain),	       FIELD(example, truth),
	FIELD(example, layout),	       { 0 },
};

/* How one policy did at one skid. */
struct score {
	struct presence present;
	const char *skid, *policy;
	uint64_t samples, invalid, at_interrupt, unjudged, cost_mean, cost_max;
	uint64_t budget, over_budget, period;
	struct verdict_counts verdicts;
	ARRAY(struct example) examples;
};

static const struct field score_fields[] = {
	RANGE_FIELD(score, skid),
	FIELD(score, policy),
	FIELD(score, samples),
	STRUCT_FIELD(score, verdicts, verdict_counts),
	FIELD(score, invalid),
	FIELD(score, at_interrupt),
	FIELD(score, unjudged),
	FIELD(score, cost_mean),
	FIELD(score, cost_max),
	FIELD(score, budget),
	FIELD(score, over_budget),
	FIELD(score, period),
	{ 0 },
};

/* The run's `state`. */
typedef ARRAY(struct score) score_list;

static const char *const policies[] = { "mixed", "interrupt", "corrected" };

static void start(struct run *run)
{
	const struct skid_options *options = (const void *)run->options;

	session_boot_argument(run, "walkers",
			      session_sole_walker(run->options));
	session_boot_argument(run, "skid", options->skid);
	session_boot_argument(run, "skid-budget", options->budget);
	session_boot_argument(run, "seed", options->seed);
	session_boot_argument(run, "period", options->period);
}

static void take(struct run *run, const struct log_record *record)
{
	score_list *scores = run->state;

	if (log_is(record, "skid")) {
		fields_read(array_add(scores), score_fields, record);
	} else if (log_is(record, "example") && scores->count) {
		struct score *score = &scores->item[scores->count - 1];
		struct example *example = array_add(&score->examples);

		fields_read(example, example_fields, record);
		example->task = session_task(run, record)->number;
	}
}

static const char *exact_share(const score_list *scores, const char *skid,
			       const char *policy)
{
	array_each(score, scores)
		if (text_equal(score->skid, skid) &&
		    text_equal(score->policy, policy))
			return phrase_percent(score->verdicts.exact,
					      score->samples);
	return "-";
}

static void print_table(const score_list *scores)
{
	struct words cells = { 0 };
	size_t columns;

	WORDS_ADD(&cells, "skid", "samples", "unjudged", "mixed", "interrupt",
		  "corrected", "claimed", "silent", "cost");
	columns = cells.count;
	array_each(score, scores) {
		if (!text_equal(score->policy, "corrected"))
			continue;
		WORDS_ADD(&cells, score->skid, phrase_count(score->samples),
			  phrase_count(score->unjudged));
		for (size_t i = 0; i < COUNT_OF(policies); i++)
			words_add(&cells, exact_share(scores, score->skid,
						      policies[i]));
		WORDS_ADD(
			&cells,
			phrase_percent(score->verdicts.claimed, score->samples),
			phrase_count(score->verdicts.silent),
			HAS(score, cost_mean) ? phrase_count(score->cost_mean) :
						"-");
	}
	report_table(&cells, columns);
}

static void print_over_budget(const score_list *scores)
{
	array_each(score, scores)
		if (score->over_budget)
			printf("At skid %s, %s went over the budget of %s instructions, and got interrupt's chain.\n",
			       score->skid,
			       phrase_counted(score->over_budget, "sample"),
			       phrase_count(score->budget));
}

static uint64_t samples_of_kind(const struct score *score, const char *kind)
{
	for (const struct field *field = verdict_counts_fields; field->key;
	     field++)
		if (text_equal(field->key, kind))
			return fields_number(&score->verdicts, field);
	return 0;
}

static void print_example(const struct run *run, const struct score *score,
			  const struct example *example)
{
	const struct symbols *symbols =
		session_symbols(&run->task[example->task], example->layout);
	struct words chain =
		symbols_describe_chain(symbols, &example->chain, false);
	struct words truth =
		symbols_describe_chain(symbols, &example->truth, false);

	printf("\n  %s, %s: %s of the samples at skid %s\n", score->policy,
	       example->kind,
	       phrase_percent(samples_of_kind(score, example->kind),
			      score->samples),
	       score->skid);
	if (run->task_count > 1)
		printf("    in task %" PRIu64 "\n", example->task);
	printf("    step %s: latched at %s, interrupted %" PRIu64
	       " later at %s\n",
	       phrase_count(example->step),
	       phrase_printable(
		       symbols_describe(symbols, example->latch, false)),
	       example->distance,
	       phrase_printable(
		       symbols_describe(symbols, example->interrupt, false)));
	if (!example->valid)
		puts("    a system call or a signal in between made the latch invalid");
	report_chains(&chain, &truth, 1, "its callers",
		      "the callers at the latch");
}

/* One example of each kind, from the first skid at which it occurs. */
static void print_examples(const struct run *run, const char *policy)
{
	const score_list *scores = run->state;
	struct words shown = { 0 };

	array_each(score, scores) {
		array_each(example, &score->examples) {
			if (!text_equal(score->policy, policy) ||
			    words_contain(&shown, example->kind))
				continue;
			words_add(&shown, example->kind);
			print_example(run, score, example);
		}
	}
}

static void print(const struct run *run)
{
	const score_list *scores = run->state;
	uint64_t period = scores->count ? scores->item->period : 0;

	printf("%s steps, %s a latch point; interrupted by %s\n\n",
	       run->end.steps ? phrase_count(run->end.steps) :
				"An unknown number of",
	       period ? phrase("one in %s", phrase_count(period)) : "each one",
	       *run->source.name ? run->source.name : "an unknown source");
	print_table(run->state);
	puts("\nUnder each policy: the share of samples whose callers are those of the latched\n"
	     "instruction. claimed, silent and cost (instructions a sample) are corrected's.");
	print_over_budget(run->state);
	for (size_t i = 0; i < COUNT_OF(policies); i++)
		print_examples(run, policies[i]);
}

static void emit_score(json_t *json, const struct run *run,
		       const struct score *score)
{
	fields_emit(json, score, score_fields);
	emit_array(json, "examples");
	array_each(example, &score->examples) {
		const struct symbols *symbols = session_symbols(
			&run->task[example->task], example->layout);
		json_t *object = emit_element(json, "examples");

		fields_emit(object, example, example_fields);
		run_json_names(object, "chain_names", symbols, &example->chain);
		run_json_names(object, "truth_names", symbols, &example->truth);
	}
}

static void emit(json_t *json, const struct run *run)
{
	const score_list *scores = run->state;

	run_json_start(json, run);
	array_each(score, scores)
		emit_score(emit_element(json, "results"), run, score);
	run_json_end(json, run);
}

static int skid(void *given)
{
	const struct skid_options *options = given;
	const struct mode mode = {
		.log = { "skid", .summary = "skid", .samples = true,
			 .take = take, .stops_early = true,
			 .long_steps = options->period ? 0 : LONG_STEPS,
			 .advice =
				 "--period 1009 latches only one step in so many" },
		.state_size = sizeof(score_list),
		.start = start,
		.print = print,
		.emit = emit,
	};

	session_sole_walker(&options->session);
	return mode_run(&options->session, &mode);
}

const struct command skid_command = {
	.name = "skid",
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
	.options = option_table,
	.options_size = sizeof(struct skid_options),
	.run = skid,
	.fits_in_image = true,
	.has_log = true,
};
