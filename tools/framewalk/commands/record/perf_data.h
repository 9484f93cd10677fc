/* -o: the samples as a perf.data file, and beside it the ELF files that it names. */
#pragma once

#include "commands/record/elf_copies.h"
#include "commands/record/perf_snapshot.h"

/* Start with it zeroed. */
struct perf_data {
	struct output output;
	const struct run *run;
	uint64_t time; /* of the last sample: the sum of all periods */
	uint64_t stack_copy; /* not 0 if snapshots replace the tasks' chains */
	struct perf_snapshot snapshot;
	/* What perf has been told so far. The arrays are by task. */
	struct intern threads;
	struct intern files; /* each path's value is its struct object */
	const struct symbols *layout[BUNDLE_MAX_TASKS];
	bool has_kernel;
	bool has_vdso[BUNDLE_MAX_TASKS];
	struct elf_copies copies;
};

/* Does nothing if `path` is NULL, and then neither do the others. */
void perf_data_open(struct perf_data *file, const struct run *run,
		    const char *path);

/* `kernel` is the firmware's symbols, if the sample needs them. */
void perf_data_add(struct perf_data *file, const struct sample *sample,
		   struct symbols *kernel);

/* The outputs remain to be committed. */
void perf_data_finish(struct perf_data *file, uint64_t period, uint64_t lost);
