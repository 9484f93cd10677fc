/* What record prints, with --json and without. */

#include "base/phrase.h"
#include "commands/mode.h"
#include "commands/record/record.h"

#define FUNCTIONS_SHOWN 10

const struct field record_totals_fields[] = {
	FIELD(record_totals, walker),	    FIELD(record_totals, period),
	FIELD(record_totals, samples),	    FIELD(record_totals, lost),
	FIELD(record_totals, unfinished),   RANGE_FIELD(record_totals, skid),
	FIELD(record_totals, policy),	    FIELD(record_totals, seed),
	FIELD(record_totals, invalid),	    FIELD(record_totals, overhead),
	FIELD(record_totals, per_sample),   FIELD(record_totals, drain),
	FIELD(record_totals, kernel_steps), FIELD(record_totals, budget),
	FIELD(record_totals, over_budget),  { 0 },
};

static void print_settings(const struct recorder *recorder,
			   const struct source_record *source)
{
	const struct record_totals *totals = &recorder->totals;

	printf("%s, %s lost", phrase_counted(totals->samples, "sample"),
	       phrase_count(totals->lost));
	/* A saved log may have lost the source, and with it the period's unit. */
	if (HAS(source, name))
		printf("; one every %s %s, by %s (event: %s)",
		       phrase_count(totals->period), source->unit, source->name,
		       source->event);
	putchar('\n');
	if (HAS(source, name) && !source->exact)
		puts("This source cannot stop at a chosen instruction, so the period is approximate.");
	printf("walker %s", totals->walker);
	if (HAS(totals, skid))
		printf("; skid %s, policy %s, %s invalid latches", totals->skid,
		       totals->policy, phrase_count(totals->invalid));
	if (totals->over_budget)
		printf(", %s over the budget",
		       phrase_count(totals->over_budget));
	printf(totals->samples ? "; %s of the chains claimed\n" : "\n",
	       phrase_percent(recorder->claimed, totals->samples));
	if (recorder->counts_kernel)
		printf("%s of the samples are in the supervisor, whose functions are marked [k]\n",
		       phrase_percent(recorder->kernel_samples,
				      totals->samples));
	if (recorder->counts_kernel && !source->exact)
		puts("That share includes arming this source at each system call, which may be most of it.");
}

static const char *module_name(const struct function *function)
{
	return function->module ? function->module->name : SYMBOLS_NO_MODULE;
}

static void print_functions(const struct run *run,
			    const struct profile *profile)
{
	uint64_t samples = profile->samples;
	size_t digits = strlen(phrase_count(samples));
	int width = digits > strlen("samples") ? (int)digits :
						 (int)strlen("samples");

	printf("%*s %6s %6s  %s\n", width, "samples", "self", "total",
	       "function");
	array_each(function, &profile->functions) {
		const struct run *task = &run->task[function->task];

		if (function == profile->functions.item + FUNCTIONS_SHOWN)
			break;
		printf("%*s %6s %6s  %s%s", width, phrase_count(function->self),
		       phrase_percent(function->self, samples),
		       phrase_percent(function->total, samples),
		       phrase_printable(phrase_utf8(function->name.text)),
		       function->name.kernel ? " [k]" : "");
		if (function->module && function->module->is_library &&
		    *function->name.text != '[')
			printf(" in %s",
			       phrase_printable(function->module->name));
		if (run->task_count > 1)
			printf(" in %s",
			       phrase_printable(session_task_name(task)));
		putchar('\n');
	}
}

static struct intern count_by_module(const struct profile *profile)
{
	struct intern samples = { 0 };

	array_each(function, &profile->functions)
		*intern_text_value(&samples, module_name(function)) +=
			function->self;
	return samples;
}

static int busiest_first(const void *a, const void *b)
{
	const struct interned *left = a, *right = b;

	return COMPARE(right->value, left->value) ?:
		       strcmp(left->bytes, right->bytes);
}

static void print_modules(const struct profile *profile)
{
	struct intern samples = count_by_module(profile);
	struct words cells = { 0 };
	bool has_library = false;

	array_each(function, &profile->functions)
		has_library |= function->module && function->module->is_library;
	if (!has_library)
		return;
	qsort(samples.entry, samples.count, sizeof(*samples.entry),
	      busiest_first);
	WORDS_ADD(&cells, "module", "samples", "self");
	for (const struct interned *each = samples.entry;
	     each < samples.entry + samples.count; each++)
		WORDS_ADD(&cells, phrase_printable(each->bytes),
			  phrase_count(each->value),
			  phrase_percent(each->value, profile->samples));
	putchar('\n');
	report_table(&cells, 3);
}

void record_print(const struct run *run)
{
	struct recorder *recorder = run->state;

	print_settings(recorder, &run->source);
	if (!recorder->totals.samples) {
		puts("\nThe run ended before its first sample. Try a shorter --period.");
	} else {
		putchar('\n');
		call_graph_print(&recorder->profile.graph);
		putchar('\n');
		print_functions(run, &recorder->profile);
		print_modules(&recorder->profile);
	}
	if (recorder->perf.output.path)
		printf("\nWrote %s, and its ELF files beside it. `perf annotate` needs --objdump %s.\n",
		       phrase_utf8(recorder->perf.output.path),
		       isa_tool(run->isa, "objdump"));
}

static void emit_modules(json_t *json, const struct profile *profile)
{
	struct intern samples = count_by_module(profile);
	json_t *module;
	size_t i;

	json_array_foreach(json_object_get(json, "modules"), i, module)
		emit_number(module, "samples",
			    *intern_text_value(
				    &samples, json_string_value(json_object_get(
						      module, "name"))));
}

static void emit_profile(json_t *json, const struct run *run)
{
	struct recorder *recorder = run->state;
	const struct elf_copies *copies = &recorder->perf.copies;

	emit_number(json, "claimed", recorder->claimed);
	if (recorder->counts_kernel)
		emit_number(json, "kernel_samples", recorder->kernel_samples);
	emit_number(json, "samples", recorder->totals.samples);
	emit_array(json, "functions");
	array_each(function, &recorder->profile.functions) {
		json_t *object = emit_element(json, "functions");

		emit_text(object, "name", function->name.text);
		emit_number(object, "samples", function->self);
		emit_number(object, "total", function->total);
		emit_text(object, "module", module_name(function));
		emit_if_true(object, "kernel", function->name.kernel);
		if (run->task_count > 1)
			emit_number(object, "task", function->task);
	}
	emit_modules(json, &recorder->profile);
	call_graph_emit(json, &recorder->profile.graph, 0);
	emit_text(json, "perf_data", recorder->perf.output.path);
	for (size_t i = 0; i < copies->names.count; i++)
		json_array_append_new(
			emit_array(json, "elf_files"),
			emit_string(copies->names.entry[i].bytes));
}

void record_emit(json_t *json, const struct run *run)
{
	const struct recorder *recorder = run->state;

	run_json_start(json, run);
	emit_text(json, "kernel_walker", recorder->kernel_walker);
	fields_emit(json, &recorder->totals, record_totals_fields);
	run_json_end(json, run);
	if (run->reported && run->task)
		emit_profile(json, run);
	else if (run->reported)
		emit_number(json, "samples", recorder->totals.samples);
}
