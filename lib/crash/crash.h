/* The report of a fault in the supervisor itself. */
#ifndef CRASH_H
#define CRASH_H

#include "arch/context.h"

/* The stack that crash_report() needs, apart from the one that faulted. */
#define CRASH_STACK_SIZE (32u << 10)

/*
 * Gives the registers and the chain of a context that has faulted, and ends the
 * run. Its stack was the addresses [low, high).
 */
_Noreturn void crash_report(struct context *context, uintptr_t low,
			    uintptr_t high);

#endif
