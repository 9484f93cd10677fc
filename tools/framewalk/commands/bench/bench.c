/* framewalk bench: what the walkers cost, in guest instructions. */
#include "commands/bench/bench.h"

#include "report/report.h"

/* The large program's figures are a second column. */
#define PROGRAMS 2

static void add_row(struct table *table, json_t *const programs[PROGRAMS],
		    const char *title, const char *key)
{
	words_add(&table->cells, title);
	for (size_t i = 0; i < PROGRAMS; i++)
		report_cell(table, "%s",
			    report_count(result_number(programs[i], key)).text);
}

static void print(json_t *run)
{
	json_t *const programs[PROGRAMS] = { run,
					     json_object_get(run, "large") };
	struct table table = { .columns = 1 + PROGRAMS, .left_columns = 1 };

	printf("%s: guest instructions; every chain was checked\n\n",
	       result_string(run, "arch"));
	WORDS_ADD(&table.cells, "program", "small", "large");
	add_row(&table, programs, "functions", "functions");
	for (const char *const *name = bench_walkers; *name; name++) {
		report_cell(&table, "per frame: %s", *name);
		for (size_t i = 0; i < PROGRAMS; i++) {
			json_t *costs =
				json_object_get(programs[i], "per_frame");

			report_cell(&table, "%.1f",
				    json_number_value(
					    json_object_get(costs, *name)));
		}
	}
	add_row(&table, programs,
		text_format("per sample, 16 deep, by %s",
			    result_string(run, "source")),
		"per_sample");
	add_row(&table, programs, "building the table", "table_instructions");
	add_row(&table, programs, "bytes of table", "table_bytes");
	add_row(&table, programs, "bytes of .eh_frame", "eh_frame_bytes");
	add_row(&table, programs, "bytes of code", "code_bytes");
	report_table(&table);
}

static int bench(const struct options *options)
{
	json_t *runs = json_array();

	for (const struct isa *isa = isa_table; isa < isa_table + ISA_COUNT;
	     isa++) {
		json_t *run;

		if (options->arch && !text_equal(options->arch, isa->name))
			continue;
		run = json_pack("{ss}", "arch", isa->name);
		json_object_update_new(run,
				       bench_measure(options, isa, "small"));
		json_object_set_new(run, "large",
				    bench_measure(options, isa, "large"));
		if (!options->json && json_array_size(runs))
			putchar('\n');
		if (!options->json)
			print(run);
		json_array_append_new(runs, run);
	}
	if (options->json)
		result_print_json(runs);
	return STATUS_DONE;
}

const struct command bench_command = {
	.name = "bench",
	.bit = COMMAND_BENCH,
	.operands = "",
	.summary = "Measure the cost of the walkers, beside libgcc's",
	.description =
		"Counts the guest instructions that one more frame costs each walker, and that a\n"
		"whole timer sample costs the supervisor. `floor` is a bare frame-pointer loop;\n"
		"`exact_cold` is `exact` with its cache emptied. The large program has ten times\n"
		"the functions of the small one. A wrong chain gives exit status 1.",
	.example = "framewalk bench --arch s390x",
	.run = bench,
};
