/* For system calls that may have to wait. */
#ifndef WAIT_H
#define WAIT_H

#include "lib/linux/syscall.h"

/* About 146 years. A time-out that would end later never does. */
#define WAIT_END_OF_TIME (UINT64_C(1) << 62)

/* Reads a timespec, or a timeval if `unit` is 1000. Returns nanoseconds, or an error. */
int64_t wait_read_time(struct task *task, uint64_t address, uint64_t unit);

/* Returns 0, or an error. */
int64_t wait_write_time(struct task *task, uint64_t address, uint64_t unit,
			uint64_t time);

/*
 * Gives the call its deadline, unless it has waited already. The second takes a
 * timespec, or NULL for none, and returns 0 or an error.
 */
void wait_limit(struct task *task, uint64_t time, bool absolute);
int64_t wait_read_limit(struct task *task, uint64_t address, bool absolute);

/* Likewise for a number of milliseconds. A negative one is no limit. */
void wait_limit_milliseconds(struct task *task, uint64_t argument);

/* Blocks the set at `address`, if any, until the call is over. Returns 0 or an error. */
int64_t wait_with_mask(struct task *task, uint64_t address, uint64_t size);

/*
 * The result of a call that cannot go on until `key` is woken: `timed_out` if its
 * deadline has come, -EINTR if a signal has, or else CALL_WAITS.
 */
int64_t wait_for(struct task *task, uint64_t key, int64_t timed_out);

/* The same for a call that SA_RESTART applies to, if it has no deadline. */
int64_t wait_or_restart(struct task *task, uint64_t key);

/* Some file may have become ready: each thread that waits for one looks again. */
static inline void wait_files_changed(struct task *task)
{
	thread_wake(task, WAIT_FOR_FILES, UINT32_MAX, THREAD_MAX);
}

#endif
