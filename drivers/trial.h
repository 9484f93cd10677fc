/* A user-mode loop whose registers tell how many instructions it has run. */
#ifndef TRIAL_H
#define TRIAL_H

#include "arch/context.h"

#define TRIAL_LAP 2 /* instructions */

/* Activates the loop's address space. */
void trial_prepare(void);

/* Makes `context` run `laps` laps, and then a system call. */
void trial_start(struct context *context, uint64_t laps);

/* Runs such a loop in a context of its own. Returns a TRAP_ value. */
int trial_run(uint64_t laps);

static inline uint64_t trial_length(uint64_t laps)
{
	return laps * TRIAL_LAP + 1;
}

/* How many instructions an interrupted loop of `laps` laps has run. */
uint64_t trial_progress(const struct context *context, uint64_t laps);

/* The exponent of the power of two that is nearest to a measured value. */
unsigned int trial_log2(uint64_t value);

#endif
