/* --baseline FILE: comparing a run with a saved --json. */
#pragma once

#include "commands/verify/results.h"

/* A site or a function at which a walker got worse or better. */
struct change {
	const char *walker;
	size_t task;
	const char *place;
	uint64_t was, now; /* its failures */
	uint64_t crashed_was, crashed_now;
	const struct site *site; /* the worst that this run has there, or NULL */
};
typedef ARRAY(struct change) change_list;

struct baseline {
	/* The file's run for this ISA, and each of its tasks. */
	struct results saved;
	struct results saved_task[BUNDLE_MAX_TASKS];

	/* From baseline_compare(). */
	bool by_site; /* or else by function */
	change_list worse, better;
	struct words unmatched; /* walkers that only one of the runs has */
};

/*
 * From baseline_file.c. Fails unless the file has results to compare with those
 * of these walkers in these functions. An empty list means any.
 */
struct baseline *baseline_open(const char *path, const struct run *run,
			       const struct words *walkers,
			       const struct words *only);

void baseline_compare(struct baseline *baseline, const struct run *run);

/* Returns NULL if nothing is worse, else why the check fails. */
const char *baseline_failure(const struct baseline *baseline,
			     const struct run *run);

/* "site" or "function" */
const char *baseline_unit(const struct baseline *baseline);

void baseline_emit(json_t *json, const struct baseline *baseline);
