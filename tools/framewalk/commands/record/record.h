/* What the files of `framewalk record` share. */
#pragma once

#include "commands/record/perf_data.h"
#include "commands/record/profile.h"
#include "commands/record/sample_lines.h"

extern const struct command record_command;

struct record_options {
	struct session_options session;
	const char *period;
	bool kernel;
	const char *stack_copy; /* from --call-graph: bytes, or NULL */
	const char *skid;
	const char *skid_policy;
	const char *skid_budget;
	const char *seed;
	const char *samples_file;
	const char *folded_file;
	const char *svg_file;
	const char *output;
};

/* The log's `record` record. The host corrects `samples` and `lost`. */
struct record_totals {
	struct presence present;
	const char *walker, *skid, *policy;
	uint64_t period, samples, lost, unfinished, seed, invalid;
	uint64_t budget, over_budget;
	uint64_t overhead, per_sample, drain, kernel_steps;
};

/* The run's `state`. One task of several has only its count of samples. */
struct recorder {
	struct sample_reader reader;
	struct symbols *kernel; /* NULL until it is needed */

	struct record_totals totals;
	struct profile profile;
	uint64_t claimed;
	bool counts_kernel;
	uint64_t kernel_samples;
	const char *kernel_walker;

	struct sample_lines lines;
	struct perf_data perf;
	struct output folded;
	struct output svg;
};

/* From record_report.c. */
extern const struct field record_totals_fields[];
void record_print(const struct run *run);
void record_emit(json_t *json, const struct run *run);
