/* A machine that is another program, which prints the firmware's console. */
#pragma once

#include "machine/machine.h"

#define EMULATOR_MEGABYTES 512

/* For an emulator that mixes the firmware's lines with its own. */
struct emulator_console {
	struct buffer line; /* the firmware's, as far as it has come */
	bool unfinished;
	/* The firmware has started, and stderr now only repeats stdout. */
	bool active;
	const char *failure; /* why nothing more will come, or NULL */
};

struct emulator {
	struct machine machine; /* whose run() is emulator_run() */
	const char *name;
	/* Writes the files that it will load, and starts it. */
	pid_t (*start)(const struct machine_job *job, const int streams[3]);
	/* What its stdin needs to boot, and to pass on a request to stop. */
	const char *boot_input;
	const char *stop_input;
	/*
 * Takes a line of its output, with the newline. Returns true if that
 * completes console->line. NULL if it prints the firmware's lines as they are.
 */
	bool (*take_line)(struct emulator_console *console, const char *line,
			  size_t size);
	/* It exited before the firmware wrote anything. May give a better failure. */
	void (*diagnose)(const struct machine_options *options, int status,
			 const char *error, struct machine_outcome *outcome);
};

extern struct emulator qemu_emulator, hercules_emulator;

struct machine_outcome emulator_run(struct machine *machine,
				    const struct machine_job *job);

unsigned long emulator_cpu_count(const struct machine_job *job);
