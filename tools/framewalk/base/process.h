/* Running other programs. */
#pragma once

#include "base/text.h"

/* -v: print each command. */
extern bool process_verbose;

/* Makes a pipe that children do not inherit. */
void process_pipe(int ends[2]);

/*
 * `streams` become its stdin, stdout and stderr. Fails if it cannot start.
 *
 * `on_one_cpu` is for QEMU under -icount. Each timer that the guest sets wakes a
 * second thread, which has nothing to do. On one CPU, and with no right to
 * preempt, it wakes once a time slice, and stepping is about twice as fast.
 */
pid_t process_start(const struct words *command, const int streams[3],
		    bool on_one_cpu);

/* Kills what is left of it, and returns its status as waitpid() gives it. */
int process_end(pid_t child);

/* Runs it to its end, collecting stdout, and stderr if asked. True if it succeeded. */
bool process_run(const struct words *command, struct buffer *output,
		 bool with_stderr);

/* The same, passing its output on to stderr. True if it succeeded. */
bool process_relay(const struct words *command);

/* Seconds since some fixed moment. */
double process_clock(void);

/* One of our own files, in build/ or its installed copy, above the command. */
char *process_built_file(const char *relative);

/* "it is not installed", and Debian's package for the program, if we know it. */
const char *process_missing(const char *program);
