/* What each ISA's folder provides to the portable checks. */
#ifndef MACHINE_H
#define MACHINE_H

#include "arch/context.h"
#include "drivers/platform.h"

/* Asks the platform what it is, prints that, and sets errata_platform. */
void machine_identify(const struct platform *platform);

/* Masks every interrupt, and undoes whatever a check may have set up. */
void machine_reset(void);

/* The ISA's number for the interrupt that was taken last. */
uint64_t machine_interrupt_cause(void);

/*
 * Runs a context that was started at user_copy, but in the supervisor's mode,
 * with its way of reaching user memory. Returns TRAP_DONE or TRAP_FAULT.
 */
int machine_run_privileged(struct context *context);

/* After that: stores the ids of up to `room` more CPUs, and says how many. */
size_t machine_other_cpus(const struct platform *platform, uint64_t *ids,
			  size_t room);

/* Where a CPU begins. The entry code knows this layout. */
struct machine_start {
	void *stack_end;
	void (*function)(struct machine_start *start); /* never returns */
};

/* Skips the check if the platform has no way to. */
bool machine_can_start_cpus(void);

/* Asks a CPU to start, set up like this one. Fails the check if it refuses. */
bool machine_start_cpu(uint64_t id, struct machine_start *start);

bool machine_is_stopped(uint64_t id);

/*
 * Idles until an interrupt that is not masked is pending, and returns its cause. It
 * may also end for no reason, and return 0.
 */
uint64_t machine_idle(void);

/* Stops this CPU. Another may start it again. */
_Noreturn void machine_park(void);

#endif
