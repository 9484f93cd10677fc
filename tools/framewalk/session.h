/*
 * What the commands that run a task have in common. A session prepares the
 * program, runs it on each ISA, handles the records that every mode writes,
 * and prints the results. A mode supplies the rest.
 */
#ifndef SESSION_H
#define SESSION_H

#include "annotate.h"

/* The run of one program on one ISA. */
struct run {
	const struct options *options;
	const struct program *program;
	struct symbols *symbols;
	struct words boot_arguments;
	json_t *json;
	void *state; /* the mode's own */
	enum status status;
	const char *failure; /* why the run failed, if it did */
	bool reported; /* the firmware gave results, whole or partial */
};

/* Any function may be NULL. */
struct mode {
	const char *name; /* the firmware's name for it */
	/* The record that comes with results, whole or partial. */
	const char *summary;
	/* The task's stdout and exit status are the command's. */
	bool transparent;
	/* Adds boot arguments, and opens output files. */
	void (*start)(struct run *run);
	/* Takes each record that the session does not know. */
	void (*take)(struct run *run, const struct log_record *record);
	/* Only if the run reported: completes its JSON and its files. */
	void (*finish)(struct run *run);
	/* Then, without --json. */
	void (*print)(const struct run *run);
	/* Last: says what else the user must know, and may set run->status. */
	void (*conclude)(struct run *run);
};

/* Returns the command's exit status. */
int session_run(const struct options *options, const struct mode *mode);

/* Adds KEY=VALUE to the boot arguments, unless `value` is NULL. */
void session_boot_argument(struct run *run, const char *key, const char *value);

/* For modes that take one walker, not a list. */
void session_one_walker(const struct options *options);

/* From session_log.c: runs QEMU, and fills in `run`. */
void session_boot(struct run *run, const struct mode *mode);

#endif
