/*
 * A thread: what a task has one of for each flow of control.
 *
 * A task runs one thread at a time, as a CPU does. That one's registers are in
 * task->context and task->units, so most code need not know about the others.
 */
#ifndef THREAD_H
#define THREAD_H

#include "lib/linux/signal.h"

/* The system call that a thread made last. */
struct thread_call {
	const struct syscall *kind;
	uint64_t number;
	uint64_t argument[6];
	int64_t result;
};

struct thread {
	struct thread_call call;
	struct thread_signals signals;
};

#endif
