/*
 * What the commands that run a task have in common. A session prepares the
 * programs, runs them on each ISA, handles the records that every mode writes,
 * and prints the results. A mode supplies the rest.
 */
#ifndef SESSION_H
#define SESSION_H

#include "program/disassembly.h"
#include "machine/machine.h"

/* One boot on one ISA, or one task's share of it. */
struct run {
	const struct options *options;
	const struct program *program; /* in a whole run, its first task's */
	struct symbols *symbols;
	json_t *json;
	void *state; /* the mode's own */
	size_t number; /* of the task, from 0 */

	/* The rest is set only in a whole run. */

	/*
	 * A lone task is the run itself. Several are runs of their own, whose
	 * JSON is listed under "tasks".
	 */
	struct run *task;
	size_t task_count;
	struct words boot_arguments;
	enum status status;
	const char *failure; /* why the run failed, if it did */
	bool reported; /* the firmware gave results, whole or partial */
};

/* Any function may be NULL. Each is given the whole run. */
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

/* Prepares and performs each ISA's run. Returns the command's exit status. */
int session_run(const struct options *options, const struct mode *mode);

/* Compiles if need be, and returns how many runs there are. They must not move. */
size_t session_prepare(const struct options *options,
		       struct run runs[ISA_COUNT]);

/* Boots, and calls the mode's functions. */
void session_perform(struct run *run, const struct mode *mode);

/* The task that the record's `task` field names; without one, the first. */
struct run *session_task(const struct run *run,
			 const struct log_record *record);

/* Adds KEY=VALUE to the boot arguments, unless `value` is NULL. */
void session_boot_argument(struct run *run, const char *key, const char *value);

/* For modes that take one walker: refuses a list, and names it to the firmware. */
void session_one_walker(const struct options *options);
void session_boot_walker(struct run *run);

/* From session_log.c: runs the machine, and fills in `run`. */
void session_boot(struct run *run, const struct mode *mode);

/* Something that takes the machine's place, such as a saved log. */
struct stand_in {
	struct qemu_outcome (*run)(struct run *run, const struct qemu_job *job);
	/* It delivers no records, so nothing is reported. */
	bool silent;
};

/* From session_log.c. NULL unless session_replace_machine() has set it. */
const struct stand_in *session_stand_in(void);
void session_replace_machine(const struct stand_in *stand_in);

#endif
