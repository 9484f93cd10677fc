/*
 * Calls another project's code in this process, and comes back if it faults, aborts
 * or hangs. A process of its own would be safer, and several times slower.
 */
#pragma once

#include <signal.h>

#define GUARD_HUNG SIGVTALRM

/*
 * Returns 0 if function() returned, and else the signal that ended it: GUARD_HUNG
 * after about `seconds` of CPU time. What it was working on must not be used again.
 */
int guard_call(void (*function)(void *), void *argument, double seconds);
