/* framewalk record: hands each sample to the outputs, and commits them together. */

#include "base/phrase.h"
#include "commands/mode.h"
#include "commands/record/record.h"
#include "commands/shared_options.h"

#define USUAL_STACK_COPY "8192"

/* As perf takes it, which rounds the size up to whole words. */
typedef const char *option_call_graph_type;
static void option_call_graph(const struct option_spec *spec, const char *value,
			      void *member)
{
	const char **size = member;

	if (text_equal(value, "dwarf"))
		value = "dwarf," USUAL_STACK_COPY;
	if (!text_starts(value, "dwarf,"))
		fail_input("--call-graph takes dwarf or dwarf,BYTES, not '%s'",
			   value);
	option_number(spec, strchr(value, ',') + 1, size);
	*size = text_format("%lu", (strtoul(*size, NULL, 10) + 7) / 8 * 8);
}

static const struct option_spec option_table[] = {
	{ .group = one_walker_group },
	{ "--event", "EVENT", OPTION(choice, record_options, session.event),
	  .choices = "instructions cycles timer",
	  .help = "What to sample on: instructions, cycles (riscv64) or timer" },
	{ "--period", "N", OPTION(number, record_options, period), .least = 1,
	  .most = UINT64_C(1) << 62,
	  .help = "Instructions from one sample to the next. Default: 1000" },
	{ "--kernel", NULL, OPTION(flag, record_options, kernel),
	  .help = "Also sample the supervisor, during system calls" },
	{ "--skid", "N|A-B", OPTION(skids, record_options, skid), .most = 1,
	  .help = "Take each interrupt N instructions late, or a random A to B" },
	{ "--skid-policy", "NAME", OPTION(choice, record_options, skid_policy),
	  .choices = "mixed interrupt corrected",
	  .help = "How a late sample gets its chain: mixed, interrupt (the default) or corrected" },
	OPTION_GROUP(budget_group, record_options, skid_budget),
	OPTION_GROUP(seed_group, record_options, seed),
	{ "--samples", "FILE", OPTION(text, record_options, samples_file),
	  .for_report = true, .help = "Write every sample, as lines of JSON" },
	{ "--folded", "FILE", OPTION(text, record_options, folded_file),
	  .for_report = true,
	  .help = "Write folded stacks, as flamegraph.pl reads them" },
	{ "--svg", "FILE", OPTION(text, record_options, svg_file),
	  .for_report = true, .help = "Write a flame graph" },
	{ "-o", "FILE", OPTION(text, record_options, output),
	  .for_report = true,
	  .help = "Write a perf.data file, with the task's ELF file beside it" },
	{ "--call-graph", "dwarf[,BYTES]",
	  OPTION(call_graph, record_options, stack_copy), .least = 1,
	  .most = LOG_MAX_STACK_COPY,
	  .help = "Give -o each sample's registers and this much of its stack (default: " USUAL_STACK_COPY
		  "), in place of its chain" },
	{ .group = task_group },
	{ .group = session_group },
	{ 0 },
};

static const struct record_options *record_options(const struct run *run)
{
	return (const struct record_options *)run->options;
}

static struct symbols *kernel_symbols(const struct run *run)
{
	struct recorder *recorder = run->state;
	const struct isa *isa = run->isa;

	if (!recorder->kernel)
		recorder->kernel = symbols_open(program_of_file(
			isa, "supervisor", session_firmware(run)));
	return recorder->kernel;
}

static void take_sample(struct run *run, const struct sample *sample)
{
	struct recorder *recorder = run->state;

	recorder->claimed += sample->claimed;
	recorder->kernel_samples += sample->in_kernel;
	profile_add(&recorder->profile, sample);
	perf_data_add(&recorder->perf, sample,
		      sample->in_kernel ? kernel_symbols(run) : NULL);
	sample_lines_add(&recorder->lines, sample);
}

static void start(struct run *run)
{
	const struct record_options *options = record_options(run);
	struct recorder *recorder = run->state;

	*recorder = (struct recorder){
		.reader = { .run = run, .take = take_sample },
		.folded = session_open_output(run, options->folded_file),
		.svg = session_open_output(run, options->svg_file),
	};
	sample_lines_open(&recorder->lines, run, options->samples_file);
	perf_data_open(&recorder->perf, run, options->output);

	session_boot_argument(run, "walkers",
			      session_sole_walker(run->options));
	session_boot_argument(run, "period", options->period);
	session_boot_argument(run, "packed", "1");
	session_boot_argument(run, "stack-copy", options->stack_copy);
	session_boot_argument(run, "kernel", options->kernel ? "1" : NULL);
	/* A policy can be tried without skid, too. */
	session_boot_argument(
		run, "skid",
		options->skid_policy && !options->skid ? "0" : options->skid);
	session_boot_argument(run, "skid-policy", options->skid_policy);
	session_boot_argument(run, "skid-budget", options->skid_budget);
	session_boot_argument(run, "seed", options->seed);
}

/* For a log with no `sampling` record, which states its period only at the end. */
static uint64_t period_of(const struct run *run)
{
	if (record_options(run)->period)
		return strtoull(record_options(run)->period, NULL, 10);
	return run->source.exact ? 1000 : 1000000;
}

static void take_kernel(struct run *run, const struct log_record *record)
{
	struct recorder *recorder = run->state;
	GElf_Ehdr header;

	if (gelf_getehdr(symbols_elf(kernel_symbols(run)), &header))
		recorder->reader.kernel_bias =
			log_number(record, "text") - header.e_entry;
	recorder->kernel_walker = phrase_utf8(log_text(record, "walker"));
}

static void take(struct run *run, const struct log_record *record)
{
	struct recorder *recorder = run->state;

	if (log_is(record, "sample") || log_is(record, "samples")) {
		if (!recorder->reader.period)
			recorder->reader.period = period_of(run);
		sample_read(&recorder->reader, record);
	} else if (log_is(record, "sampling")) {
		recorder->reader.period = log_number(record, "period");
		recorder->perf.stack_copy = log_number(record, "stack_copy");
	} else if (log_is(record, "snapshot")) {
		perf_snapshot_take(&recorder->perf.snapshot, record);
	} else if (log_is(record, "kernel")) {
		take_kernel(run, record);
	} else if (log_is(record, "record")) {
		fields_read(&recorder->totals, record_totals_fields, record);
	}
}

static void count_samples(struct run *run)
{
	struct recorder *recorder = run->state;
	struct record_totals *totals = &recorder->totals;

	/* A serial line can lose what the firmware did not. */
	if (totals->samples > recorder->profile.samples)
		totals->lost += totals->samples - recorder->profile.samples;
	totals->samples = recorder->profile.samples;
	recorder->counts_kernel = record_options(run)->kernel ||
				  recorder->kernel_samples;
	profile_finish(&recorder->profile, run, recorder->kernel);
	run_each_task(task, run) {
		struct recorder *own = task->state;

		own->totals.samples =
			recorder->profile.task_samples[task->number];
	}
}

/* A profile appears only after the ELF files that it names. */
static void commit(struct run *run)
{
	struct recorder *recorder = run->state;
	struct perf_data *perf = &recorder->perf;
	struct output *const others[] = { &perf->output,
					  &recorder->lines.output,
					  &recorder->folded, &recorder->svg };
	size_t count = perf->copies.names.count;
	struct output **all =
		resize(NULL, count + COUNT_OF(others), sizeof(struct output *));

	for (size_t i = 0; i < count; i++)
		all[i] = &perf->copies.output[i];
	for (size_t i = 0; i < COUNT_OF(others); i++)
		all[count++] = others[i];
	session_fail(run, output_try_commit(all, count));
	free(all);
}

static void finish(struct run *run)
{
	struct recorder *recorder = run->state;
	struct call_node *frames = &recorder->profile.frames;

	count_samples(run);
	sample_lines_finish(&recorder->lines);
	perf_data_finish(&recorder->perf, recorder->totals.period,
			 recorder->totals.lost);
	if (recorder->folded.stream)
		flame_graph_write_folded(frames, recorder->folded.stream);
	if (recorder->svg.stream)
		flame_graph_write_svg(frames,
				      text_format("%s on %s",
						  run->program->name,
						  run->isa->name),
				      recorder->svg.stream);
	commit(run);
}

static void conclude(struct run *run)
{
	const struct recorder *recorder = run->state;
	const struct record_totals *totals = &recorder->totals;

	if (totals->lost)
		message("%s: %s of %s samples were lost", run->isa->name,
			phrase_count(totals->lost),
			phrase_count(totals->lost + totals->samples));
}

static int record(void *given)
{
	static const struct mode mode = {
		.log = { "record", .summary = "record", .samples = true,
			 .take = take },
		.state_size = sizeof(struct recorder),
		.start = start,
		.finish = finish,
		.print = record_print,
		.conclude = conclude,
		.emit = record_emit,
	};
	const struct record_options *options = given;
	const struct output_option outputs[] = {
		{ "--samples", options->samples_file },
		{ "--folded", options->folded_file },
		{ "--svg", options->svg_file },
		{ "-o", options->output },
	};

	session_sole_walker(&options->session);
	if (options->skid_budget &&
	    !(options->skid_policy &&
	      text_equal(options->skid_policy, "corrected")))
		fail_input("--skid-budget needs --skid-policy corrected");
	if (options->stack_copy && !options->output &&
	    session_machine(&options->session)->gives_log)
		fail_input("--call-graph needs -o FILE");
	output_refuse_same(outputs, COUNT_OF(outputs));
	if (options->svg_file)
		flame_graph_find_script();
	return mode_run(&options->session, &mode);
}

const struct command record_command = {
	.name = "record",
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Sample a task, and print its call graph",
	.description =
		"Interrupts the task once a period, walks its stack, and prints the call graph\n"
		"and the busiest functions. It can also write a file for perf, and a flame graph.\n"
		"With --skid, each interrupt arrives some instructions after the sampled one, as\n"
		"on hardware that latches the sampled address.",
	.example =
		"framewalk record --period 100 -o perf.data --svg demo.svg demo.c",
	.options = option_table,
	.options_size = sizeof(struct record_options),
	.run = record,
	.fits_in_image = true,
	.has_log = true,
};
