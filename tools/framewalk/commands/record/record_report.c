#include "commands/record/record_report.h"

#include <string.h>

#include "report/report.h"

#define FUNCTIONS_SHOWN 10

static void print_skid(const json_t *json)
{
	if (json_is_string(json_object_get(json, "skid")))
		printf("; skid %s", result_string(json, "skid"));
	else
		printf("; skid %s",
		       report_count(result_number(json, "skid")).text);
	printf(", policy %s, %s invalid latches", result_string(json, "policy"),
	       report_count(result_number(json, "invalid")).text);
}

static void print_settings(const json_t *json, uint64_t samples)
{
	printf("%s sample%s, %s lost", report_count(samples).text,
	       samples == 1 ? "" : "s",
	       report_count(result_number(json, "lost")).text);
	/* A saved log may have lost the source, and with it the period's unit. */
	if (json_object_get(json, "source"))
		printf("; one every %s %s, by %s (event: %s)",
		       report_count(result_number(json, "period")).text,
		       result_string(json, "unit"),
		       result_string(json, "source"),
		       result_string(json, "event"));
	putchar('\n');
	if (json_is_false(json_object_get(json, "source_exact")))
		puts("This source cannot stop at a chosen instruction, so the period is approximate.");
	printf("walker %s", result_string(json, "walker"));
	if (json_object_get(json, "skid"))
		print_skid(json);
	printf(samples ? "; %s of the chains claimed\n" : "\n",
	       report_percent(result_number(json, "claimed"), samples).text);
	if (json_object_get(json, "kernel_samples"))
		printf("%s of the samples are in the supervisor, whose functions are marked [k]\n",
		       report_percent(result_number(json, "kernel_samples"),
				      samples)
			       .text);
	if (json_object_get(json, "kernel_samples") &&
	    !json_is_true(json_object_get(json, "source_exact")))
		puts("That share includes arming this source at each system call, which may be most of it.");
}

static void print_functions(const struct run *run, uint64_t samples)
{
	const json_t *functions = json_object_get(run->json, "functions");
	size_t digits = strlen(report_count(samples).text);
	int width = digits > strlen("samples") ? (int)digits :
						 (int)strlen("samples");

	printf("%*s %6s %6s  %s\n", width, "samples", "self", "total",
	       "function");
	for (size_t i = 0;
	     i < json_array_size(functions) && i < FUNCTIONS_SHOWN; i++) {
		const json_t *function = json_array_get(functions, i);
		uint64_t count = result_number(function, "samples");

		printf("%*s %6s %6s  ", width, report_count(count).text,
		       report_percent(count, samples).text,
		       report_percent(result_number(function, "total"), samples)
			       .text);
		report_name(result_string(function, "name"));
		if (json_object_get(function, "kernel"))
			fputs(" [k]", stdout);
		if (run->task_count > 1) {
			fputs(" in ", stdout);
			report_name(report_task_name(
				&run->task[result_number(function, "task")]));
		}
		putchar('\n');
	}
}

void record_report(const struct run *run, struct call_node *graph)
{
	uint64_t samples = result_number(run->json, "samples");

	print_settings(run->json, samples);
	if (!samples) {
		puts("\nThe run ended before its first sample. Try a shorter --period.");
	} else {
		putchar('\n');
		call_graph_print(graph);
		putchar('\n');
		print_functions(run, samples);
	}
	if (json_object_get(run->json, "perf_data"))
		printf("\nWrote %s, and its ELF files beside it. `perf annotate` needs --objdump %s.\n",
		       result_string(run->json, "perf_data"),
		       isa_tool(run->program->isa, "objdump"));
}
