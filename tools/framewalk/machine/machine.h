/*
 * A machine takes a firmware's boot arguments and tasks, and gives back its log.
 * There are four: QEMU and Hercules, which boot it; an image, which stores it
 * for a board to boot; and a log that was saved from such a boot.
 */
#pragma once

#include "bundle.h"
#include "log_reader.h"
#include "program/program.h"
#include "walker/own_walker.h"

struct machine_options {
	const char *name; /* --machine */
	const char *cpu;
	const char *bios;
	const char *qemu;
	const char *smp;
	bool no_icount;
	double timeout;
	/* No option's: `image` and `decode` put theirs in the emulator's place. */
	struct machine *replacement;
};

/* One boot. */
struct machine_job {
	const struct machine_options *options;
	const struct walker_options *walkers; /* to link in; may be NULL */
	const struct isa *isa;
	bool one_of_two; /* the other ISA runs too */
	const char *icount_shift; /* NULL for the machine's usual one */
	const struct program
		*program; /* the first task, for a log to be checked by */
	struct bundle bundle;
	struct words boot_arguments;
	/* Takes each record. Returns false to abandon the run. */
	bool (*take)(void *context, const struct log_record *record);
	/*
 * In place of take(), for a mode with no task and no log: takes each line
 * of the console, without its ending. Returns false after the last.
 */
	bool (*take_line)(void *context, const char *line);
	const char *text_initrd; /* such a mode's initrd, if it has one */
	/* Answers an `ask` record in at most `room` bytes. NULL if none may come. */
	struct buffer (*answer)(void *context, const char *what,
				const char *path, size_t room);
	void *context;
	/* Ctrl-C asks the firmware to stop and report, as a time-out does. */
	bool stops_early;
	bool *must_stop; /* so does this, once it is set; may be NULL */
};

struct machine_outcome {
	/* NULL if the log reached its end, or the run was abandoned. */
	const char *failure;
	enum status status; /* the exit status for that failure */
	bool timed_out;
	/* Of a saved log's records. `left_out` ones belonged to lost ones. */
	struct log_losses {
		uint64_t used, damaged, missing, left_out;
	} losses;
};

struct machine {
	struct machine_outcome (*run)(struct machine *machine,
				      const struct machine_job *job);
	/* It runs our own firmware now, so it can boot again with more input. */
	bool is_live;
	/* It gives a log, so there is something to report. */
	bool gives_log;
	/* Its firmware can ask for files as it runs. */
	bool can_ask;
};

static inline bool machine_is_replay(const struct machine *machine)
{
	return machine->gives_log && !machine->is_live;
}

struct machine *machine_choose(const struct machine_options *options);

/* machine_choose(), and its run(). */
struct machine_outcome machine_run(const struct machine_job *job);

/* Leaves one ISA, if the options name what exists on no other. */
void machine_narrow(struct isa_choice *choice,
		    const struct machine_options *options);

static inline bool machine_has_initrd(const struct machine_job *job)
{
	return !job->take_line || job->text_initrd;
}

/* The job's bundle or text, as the firmware reads it. The caller frees the bytes. */
struct buffer machine_initrd(const struct machine_job *job);
