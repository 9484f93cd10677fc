/*
 * An emulator's RAM as a file of ours, so that the answer to an `ask` record can be
 * written straight into it. lib/task/host.c is the other side.
 */
#pragma once

#include "machine/machine.h"

/* What the console's pipe holds, and so the most that one read() takes from it. */
#define SHARED_RAM_PIPE (32 << 10)

/* Our last read, and then a full pipe, must still leave some of it unwritten. */
#define SHARED_RAM_FILLER (2 * SHARED_RAM_PIPE + 8192)

/* Makes new RAM, in place of any earlier, and returns a path to it. */
char *shared_ram_open(size_t size);

void shared_ram_answer(const struct machine_job *job,
		       const struct log_record *ask);
