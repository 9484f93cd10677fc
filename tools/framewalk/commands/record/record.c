/* framewalk record: hands each sample to the outputs, and commits them together. */
#include <stdlib.h>

#include "machine/firmware.h"
#include "commands/record/flame_graph.h"
#include "commands/record/perf_data.h"
#include "commands/record/profile.h"
#include "commands/record/record_report.h"
#include "report/report.h"
#include "commands/record/sample_lines.h"

struct recording {
	struct sample_reader reader;
	struct profile profile;
	struct sample_lines lines;
	struct perf_data perf;
	struct output folded;
	struct output svg;
	struct symbols *kernel; /* NULL until it is needed */
	uint64_t claimed;
	uint64_t kernel_samples;
};

static struct output open_output(const struct run *run, const char *path)
{
	return program_open_output(run->program, path, 0666);
}

static struct symbols *kernel_symbols(const struct run *run)
{
	struct recording *recording = run->state;
	const struct isa *isa = run->program->isa;

	if (!recording->kernel)
		recording->kernel = symbols_open(program_of_file(
			isa, "supervisor",
			firmware_build(run->options, isa, NULL, 0)));
	return recording->kernel;
}

static void take_sample(struct run *run, const struct sample *sample)
{
	struct recording *recording = run->state;

	recording->claimed += sample->claimed;
	recording->kernel_samples += sample->in_kernel;
	profile_add(&recording->profile, sample);
	perf_data_add(&recording->perf, sample,
		      sample->in_kernel ? kernel_symbols(run) : NULL);
	sample_lines_add(&recording->lines, sample);
}

static void start(struct run *run)
{
	static struct recording recording;
	const struct options *options = run->options;

	recording = (struct recording){
		.reader = { .run = run, .take = take_sample },
		.folded = open_output(run, options->folded_file),
		.svg = open_output(run, options->svg_file),
	};
	sample_lines_open(&recording.lines, run, options->samples_file);
	perf_data_open(&recording.perf, run, options->output);
	run->state = &recording;
	session_boot_walker(run);
	session_boot_argument(run, "period", options->period);
	session_boot_argument(run, "packed", "1");
	session_boot_argument(run, "kernel", options->kernel ? "1" : NULL);
	/* A policy can be tried without skid, too. */
	session_boot_argument(
		run, "skid",
		options->skid_policy && !options->skid ? "0" : options->skid);
	session_boot_argument(run, "skid-policy", options->skid_policy);
	session_boot_argument(run, "seed", options->seed);
}

/* For a log with no `sampling` record, which states its period only at the end. */
static uint64_t period_of(const struct run *run)
{
	if (run->options->period)
		return strtoull(run->options->period, NULL, 10);
	return json_is_true(json_object_get(run->json, "source_exact")) ?
		       1000 :
		       1000000;
}

static void take_kernel(struct run *run, const struct log_record *record)
{
	struct recording *recording = run->state;
	GElf_Ehdr header;

	if (gelf_getehdr(symbols_elf(kernel_symbols(run)), &header))
		recording->reader.kernel_bias =
			log_number(record, "text") - header.e_entry;
	json_object_set_new(run->json, "kernel_walker",
			    result_text(log_text(record, "walker")));
}

static void take(struct run *run, const struct log_record *record)
{
	struct recording *recording = run->state;

	if (log_is(record, "sample") || log_is(record, "samples")) {
		if (!recording->reader.period)
			recording->reader.period = period_of(run);
		sample_read(&recording->reader, record);
	} else if (log_is(record, "sampling")) {
		recording->reader.period = log_number(record, "period");
	} else if (log_is(record, "kernel")) {
		take_kernel(run, record);
	} else if (log_is(record, "record")) {
		result_copy(
			run->json, record,
			"walker$ period samples lost unfinished skid policy$ seed invalid overhead per_sample drain kernel_steps");
	}
}

static void count_samples(struct run *run)
{
	struct recording *recording = run->state;
	uint64_t written = result_number(run->json, "samples");

	/* A serial line can lose what the firmware did not. */
	if (written > recording->profile.samples)
		result_set_number(run->json, "lost",
				  result_number(run->json, "lost") + written -
					  recording->profile.samples);
	result_set_number(run->json, "claimed", recording->claimed);
	if (run->options->kernel || recording->kernel_samples)
		result_set_number(run->json, "kernel_samples",
				  recording->kernel_samples);
	profile_finish(&recording->profile, run, recording->kernel);
}

/* A profile appears only after the ELF files that it names. */
static void commit(struct recording *recording)
{
	struct perf_data *perf = &recording->perf;
	struct output *const others[] = { &perf->output,
					  &recording->lines.output,
					  &recording->folded, &recording->svg };
	size_t count = perf->copies.paths.count;
	struct output **all =
		resize(NULL, count + COUNT_OF(others), sizeof(struct output *));

	for (size_t i = 0; i < count; i++)
		all[i] = &perf->copies.output[i];
	for (size_t i = 0; i < COUNT_OF(others); i++)
		all[count++] = others[i];
	output_commit_all(all, count);
	free(all);
}

static void finish(struct run *run)
{
	struct recording *recording = run->state;
	struct call_node *frames = &recording->profile.frames;

	count_samples(run);
	sample_lines_finish(&recording->lines);
	perf_data_finish(&recording->perf);
	if (recording->folded.stream)
		flame_graph_write_folded(frames, recording->folded.stream);
	if (recording->svg.stream)
		flame_graph_write_svg(frames,
				      text_format("%s on %s",
						  run->program->name,
						  run->program->isa->name),
				      recording->svg.stream);
	commit(recording);
}

static void print(const struct run *run)
{
	struct recording *recording = run->state;

	record_report(run, &recording->profile.graph);
}

static void conclude(struct run *run)
{
	uint64_t lost = result_number(run->json, "lost");

	if (lost)
		message("%s: %s of %s samples were lost",
			run->program->isa->name, report_count(lost).text,
			report_count(lost + result_number(run->json, "samples"))
				.text);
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
		.conclude = conclude,
	};
	const struct output_option outputs[] = {
		{ "--samples", options->samples_file },
		{ "--folded", options->folded_file },
		{ "--svg", options->svg_file },
		{ "-o", options->output },
	};

	session_one_walker(options);
	output_refuse_twins(outputs, COUNT_OF(outputs));
	if (options->svg_file)
		flame_graph_find_script();
	return session_run(options, &mode);
}

const struct command record_command = {
	.name = "record",
	.bit = COMMAND_RECORD,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Sample a task, and print its call graph",
	.description =
		"Interrupts the task once a period, walks its stack, and prints the call graph\n"
		"and the busiest functions. It can also write a file for perf, and a flame graph.\n"
		"With --skid, each interrupt arrives some instructions after the sampled one, as\n"
		"on hardware that latches the sampled address.",
	.example =
		"framewalk record --period 100 -o perf.data --svg demo.svg demo.c",
	.run = record,
};
