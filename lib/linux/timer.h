/* The interval timers of setitimer(), which raise signals at exact steps. */
#ifndef TIMER_H
#define TIMER_H

#include <stdint.h>

#define TICKS_PER_SECOND 100 /* the unit of times() */

/* The first follows the task's clock, and the other two its steps. */
enum timer_kind {
	ITIMER_REAL,
	ITIMER_VIRTUAL,
	ITIMER_PROF,
	TIMER_COUNT
};

/* In nanoseconds. A timer that is off is due at 0. */
struct timer {
	uint64_t due;
	uint64_t interval;
};

struct task;

/* Raises the signals that are due. Returns the step at which the next one is. */
uint64_t timer_fire(struct task *task);

/* When on the clock a timer will make a new signal pending, or THREAD_NEVER. */
uint64_t timer_next_signal(const struct task *task);

#endif
