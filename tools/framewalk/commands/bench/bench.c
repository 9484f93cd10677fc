/* framewalk bench: what the walkers cost, in guest instructions. */
#include "commands/bench/bench.h"

#include "base/phrase.h"
#include "commands/shared_options.h"
#include "report/report.h"

struct bench_options {
	struct common_options common;
	struct machine_options machine;
};

static const struct option_spec option_table[] = {
	{ .group = arch_group },
	OPTION_GROUP(timeout_group, bench_options, machine),
	OPTION_GROUP(qemu_group, bench_options, machine),
	{ .group = output_group },
	{ 0 },
};

static void add_row(struct words *cells, const char *title, uint64_t small,
		    uint64_t large)
{
	WORDS_ADD(cells, title, phrase_count(small), phrase_count(large));
}

static void print(const struct isa *isa, const struct bench_figures *small,
		  const struct bench_figures *large)
{
	struct words cells = { 0 };

	printf("%s: guest instructions; every chain was checked\n\n",
	       isa->name);
	WORDS_ADD(&cells, "program", "small", "large");
	add_row(&cells, "functions", small->functions, large->functions);
	for (size_t i = 0; i < BENCH_WALKERS; i++)
		if (small->per_walk[i])
			WORDS_ADD(&cells,
				  phrase("per frame: %s", bench_walkers[i]),
				  phrase("%.1f", small->per_frame[i]),
				  phrase("%.1f", large->per_frame[i]));
	add_row(&cells, phrase("per sample, 16 deep, by %s", small->source),
		small->per_sample, large->per_sample);
	add_row(&cells, "building the table", small->table_instructions,
		large->table_instructions);
	add_row(&cells, "bytes of table", small->table_bytes,
		large->table_bytes);
	if (small->sframe_bytes)
		add_row(&cells, "bytes of .sframe", small->sframe_bytes,
			large->sframe_bytes);
	add_row(&cells, "bytes of .eh_frame", small->eh_frame_bytes,
		large->eh_frame_bytes);
	add_row(&cells, "bytes of code", small->code_bytes, large->code_bytes);
	report_table(&cells, 3);
}

static void emit(json_t *json, const struct bench_figures *figures)
{
	for (size_t i = 0; i < BENCH_WALKERS; i++) {
		if (!figures->per_walk[i])
			continue;
		json_object_set_new(emit_object(json, "per_frame"),
				    bench_walkers[i],
				    json_real(figures->per_frame[i]));
		emit_number(emit_object(json, "per_walk"), bench_walkers[i],
			    figures->per_walk[i]);
	}
	emit_text(json, "source", figures->source);
	emit_number(json, "functions", figures->functions);
	emit_number(json, "code_bytes", figures->code_bytes);
	emit_number(json, "eh_frame_bytes", figures->eh_frame_bytes);
	emit_number(json, "table_bytes", figures->table_bytes);
	if (figures->sframe_bytes)
		emit_number(json, "sframe_bytes", figures->sframe_bytes);
	emit_number(json, "table_instructions", figures->table_instructions);
	emit_number(json, "per_sample", figures->per_sample);
}

static int bench(void *given)
{
	const struct bench_options *options = given;
	const struct machine_options *machine = &options->machine;
	const struct isa *only = isa_choose(options->common.arch).only;

	isa_each(isa, only) {
		struct bench_figures small =
			bench_measure(machine, isa, "small");
		struct bench_figures large =
			bench_measure(machine, isa, "large");

		if (options->common.json) {
			json_t *json = emit_run(isa->name);

			emit(json, &small);
			emit(emit_object(json, "large"), &large);
			continue;
		}
		if (!only && isa > isa_table)
			putchar('\n');
		print(isa, &small, &large);
	}
	if (options->common.json)
		emit_print();
	return STATUS_DONE;
}

const struct command bench_command = {
	.name = "bench",
	.operands = "",
	.summary = "Measure the cost of the walkers, beside libgcc's",
	.description =
		"Counts the guest instructions that one more frame costs each walker, and that a\n"
		"whole timer sample costs the supervisor. `floor` is a bare frame-pointer loop;\n"
		"`exact_cold` is `exact` with its cache emptied, and `modules` is `exact` on a\n"
		"chain that crosses four modules. The large program has ten times the functions\n"
		"of the small one. A wrong chain gives exit status 1.",
	.example = "framewalk bench --arch s390x",
	.options = option_table,
	.options_size = sizeof(struct bench_options),
	.run = bench,
};
