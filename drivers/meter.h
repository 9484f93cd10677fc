/*
 * Counting instructions. Under QEMU's -icount, every instruction advances
 * cpu_meter() by the same power of two, in every mode.
 */
#ifndef METER_H
#define METER_H

#include "arch/context.h"

extern struct meter {
	bool exact; /* if not, the results below are meaningless */
	unsigned int shift;
	uint64_t overhead; /* instructions of trap.S between its two readings */
} meter;

/* Needs trial_prepare(). */
void meter_calibrate(void);

/* Instructions run since cpu_meter() gave `start`. */
static inline uint64_t meter_since(uint64_t start)
{
	return cpu_meter_span(start, cpu_meter()) >> meter.shift;
}

/* The user instructions of the last context_run(). A system call is one. */
static inline uint64_t meter_ran(const struct context *context)
{
	uint64_t span = cpu_meter_span(context->entered, context->left);

	return (span >> meter.shift) - meter.overhead;
}

#endif
