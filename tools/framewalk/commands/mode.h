/* The course of every command that runs a task in one of the firmware's modes. */
#pragma once

#include "report/report.h"
#include "report/run_json.h"

/* The functions are called in this order, for each ISA. All but emit() may be NULL. */
struct mode {
	struct log_mode log;
	size_t state_size; /* for each run's and each task's `state` */

	/* For all ISAs before any boots. It may give the run a status, to skip it. */
	void (*prepare)(struct run *run);
	/* Adds boot arguments, and opens output files. Then the machine runs. */
	void (*start)(struct run *run);
	/* Only if the run reported: completes its results and its files. */
	void (*finish)(struct run *run);
	/* Then, without --json. */
	void (*print)(const struct run *run);
	/* Then: says what else the user must know, and may set run->status. */
	void (*conclude)(struct run *run);
	/* With --json, for the whole run and each task. It calls run_json.h. */
	void (*emit)(json_t *json, const struct run *run);
	/* Once, after all ISAs. */
	void (*close)(const struct run *runs, size_t count);
};

/* Returns the command's exit status. */
int mode_run(const struct session_options *options, const struct mode *mode);

/* The part of that from start() to the end of the machine's run. */
void mode_boot(struct run *run, const struct mode *mode);
