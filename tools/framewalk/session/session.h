/*
 * Running a task: preparing the programs for each ISA, booting a machine, and
 * gathering the records that every mode writes. A mode supplies the rest.
 */
#pragma once

#include "base/fields.h"
#include "base/options.h"
#include "machine/machine.h"
#include "program/files.h"
#include "program/symbols.h"
#include "session/lacks.h"
#include "session/layouts.h"

/* The first member of the options of each command that runs a task. */
struct session_options {
	struct common_options common;
	struct words tasks; /* each is one more PROGRAM */
	struct compile_options compile;
	struct files_options files;
	struct walker_options walkers;
	struct machine_options machine;

	/* Boot arguments. */
	const char *max_steps;
	const char *max_stack;
	const char *source;
	const char *event;
	const char *stepper;

	const char *tables; /* who builds them: NULL, "host" or "target" */

	/* From decode: each task's file, as the commands that we suggest name it. */
	struct words suggested_paths;
	/* From replay: what each task was called in the recorded run. */
	struct words recorded_names;
};

/* These hold the log's records of the same names: see docs/reference/log.md. */
struct source_record {
	struct presence present;
	const char *name, *event, *unit, *stepper;
	bool exact;
};

struct table_record {
	struct presence present;
	const char *name;
	uint64_t size, peak, eh_frame, instructions, from_host;
};

struct fault_record {
	struct presence present;
	const char *cause, *call, *walker, *stop;
	uint64_t thread, code, pc, address;
	struct numbers chain;
	const char *instruction; /* the host adds it */
	struct fault_record *next; /* in a deadlock, the next thread's */
};

struct lost_record {
	struct presence present;
	const char *cause;
	uint64_t step, from, pc;
};

struct end_record {
	struct presence present;
	const char *
		result; /* the host replaces it after a time-out or a failure */
	uint64_t status, signal, steps;
};

/* One kind of crash: a `walker-crash` record. */
struct walker_crash {
	struct presence present;
	const char *cause;
	uint64_t count, step;
	uint64_t pc; /* see session_walker_symbols() */
	const char *wrote,
		*stderr; /* a process's bad line, and its last words */
};

/* Those of one walker on one task. */
struct walker_crashes {
	struct presence present;
	uint64_t retired; /* the step at which it hung too often */
	uint64_t restarts; /* of a process */
	ARRAY(struct walker_crash) kinds;
};

/* The `walker` record of a mode that samples. There is none without a crash. */
struct sample_walker {
	struct presence present;
	const char *name;
	uint64_t crashed;
	struct walker_crashes crashes;
};

extern const struct field table_fields[], fault_fields[], lost_fields[],
	end_fields[], walker_crash_fields[], walker_crashes_fields[];

/* One boot on one ISA, or one task's share of it. */
struct run {
	const struct session_options *options;
	const struct isa *isa;
	const struct program *program; /* in a whole run, its first task's */
	struct symbols *symbols; /* the newest of `layouts` */
	struct layouts layouts;
	struct intern module_steps; /* by name, if the mode counts them */
	const struct files *files; /* all tasks of a run see the same */
	void *state; /* the mode's own */
	size_t number; /* of the task, from 0 */

	ARRAY(struct table_record) tables;
	bool tables_came_last; /* the first was built only to walk from a fault */
	struct fault_record *fault; /* NULL if none; in a whole run, the first */
	ARRAY(struct lost_record)
	lost; /* where the truth lost track, and went on */
	struct end_record end;
	uint64_t threads; /* how many it has made, besides its first */
	struct sample_walker walker;
	bool reported; /* the firmware gave results, whole or partial */

	/* The rest is set only in a whole run. */

	/* A lone task is the run itself. Several are runs of their own. */
	struct run *task;
	size_t task_count;
	struct words boot_arguments;
	struct words notices;
	struct lacks lacks;
	struct source_record source;
	struct log_losses losses;
	enum status status;
	const char *failure; /* why the run failed, if it did */
	bool must_stop; /* see session_fail() */
};

#define run_each_task(each, run)                \
	for (struct run * (each) = (run)->task; \
	     (each) < (run)->task + (run)->task_count; (each)++)

/* What a session must know of the firmware's mode. */
struct log_mode {
	const char *name;
	/* The record that comes with results, whole or partial. */
	const char *summary;
	/* The task's stdout and exit status are the command's. */
	bool transparent;
	/* The task will run again, so its output is dropped. */
	bool is_quiet;
	/* It samples with one walker, whose crashes the session gathers. */
	bool samples;
	/* After Ctrl-C it reports the results so far. */
	bool stops_early;
	/* What to suggest, once, to a run that passes so many steps; or 0. */
	uint64_t long_steps;
	const char *advice;
	/* Takes each record that the session does not know. May be NULL. */
	void (*take)(struct run *run, const struct log_record *record);
};

/*
 * Compiles if need be, and returns how many runs there are. They must not move.
 * Each run and task gets a zeroed `state` of that size.
 */
size_t session_prepare(const struct session_options *options, size_t state_size,
		       struct run runs[ISA_COUNT]);

/* Prepares another run of a lone task, with other options. */
void session_reopen(struct run *again, const struct run *run,
		    const struct session_options *options, size_t state_size);

/* Adds KEY=VALUE to the boot arguments, unless `value` is NULL. */
void session_boot_argument(struct run *run, const char *key, const char *value);

/* From session_log.c: runs the machine, and fills in `run`. */
void session_boot(struct run *run, const struct log_mode *mode);

/* Unless `failure` is NULL, the run fails. If it is under way, it stops and reports. */
void session_fail(struct run *run, const char *failure);

const struct machine *session_machine(const struct session_options *options);

/* The ELF file of the run's firmware, with the user's walkers in it. */
const char *session_firmware(const struct run *run);

/* Its symbols, or NULL: a saved log does not come with the firmware that ran. */
struct symbols *session_firmware_symbols(const struct run *run);

/* Those of the code in which that walker runs, or NULL. */
struct symbols *session_walker_symbols(const struct run *task,
				       const char *walker);

/* For modes that take one walker: its name, or NULL. Fails if there are more. */
const char *session_sole_walker(const struct session_options *options);

/* The task that the record's `task` field names; without one, the first. */
struct run *session_task(const struct run *run,
			 const struct log_record *record);

/* The task's modules at the time of a record that has this `layout`. */
static inline const struct symbols *session_symbols(const struct run *task,
						    uint64_t layout)
{
	return layouts_find(&task->layouts, layout);
}

/* What perf and ftrace call a thread. A task's first has the task's own number. */
uint32_t session_thread_id(const struct run *run, size_t task, uint64_t thread);

/* output_open(), with the ISA in the file's name if both ISAs run. */
struct output session_open_output(const struct run *run, const char *path);

/* "task 1 (sort.c)" */
char *session_task_name(const struct run *task);

/* How a run or a task ended. Unless it exited, its results are partial. */
bool session_exited(const struct run *run);
bool session_reached_limit(const struct run *run);
