/*
 * A task's threads. docs/threads.md has the rules that a user sees.
 *
 * A task runs one thread at a time, as a CPU does. That one's registers are in
 * task->context and task->units, so most code need not know about the others.
 *
 * No thread has a supervisor stack. A system call that has to wait returns
 * CALL_WAITS, and is served again from its start when the wait may be over.
 */
#ifndef THREAD_H
#define THREAD_H

#include "lib/linux/signal.h"

#define THREAD_MAX 256 /* at a time */
#define THREAD_NEVER UINT64_MAX

/* Two results of a system call that the task never sees. */
#define CALL_WAITS (-512)
#define CALL_RESTARTS (-513) /* a handler runs, then the same instruction */

/* What a thread may wait for, besides a futex, whose key is its address. */
#define WAIT_FOR_TIME 1
#define WAIT_FOR_FILES 2
#define WAIT_FOR_SIGNALS 3

/* The system call that a thread made last. */
struct thread_call {
	const struct syscall *kind;
	uint64_t number;
	uint64_t argument[6];
	uint64_t step;
	int64_t result;

	/* What it remembers while it waits. */
	bool has_waited;
	bool woken;
	uint64_t key;
	uint32_t bits; /* a futex's bitset */
	uint64_t deadline; /* on the task's clock */
	uint64_t awaited; /* signals that end the wait even if they are blocked */
	uint64_t done; /* bytes that it has written */
};

enum thread_state {
	THREAD_READY, /* or running */
	THREAD_WAITING,
	THREAD_EXITED, /* a later thread may take its place */
};

struct thread {
	struct thread *next; /* they form a ring, in the order of their turns */
	unsigned int place; /* less than THREAD_MAX */
	int id; /* never used again */
	enum thread_state state;
	struct thread_call call;
	struct thread_signals signals;

	uint64_t stack_low, stack_high; /* zeros for the first thread */
	uint64_t clear_id; /* the word that its exit zeroes, or 0 */
	uint64_t robust_list;

	/* While another runs. */
	struct context context;
	struct context_units units;
	uint64_t steps;
};

/* What a task keeps about all of its threads. */
struct threads {
	unsigned int places;
	unsigned int living;
	unsigned int made;
	bool deadlocked;
	uint64_t turn_end; /* the step at which the running thread must give way */
	uint64_t others_steps; /* those of the task that it did not run */
	uint64_t slept; /* how far the clock has leapt */
};

/* Visits each thread that has not exited, starting with `first`. */
#define thread_each(one, first)                                        \
	for (struct thread * (one) = (first), *one##_end = (one); one; \
	     (one) = (one)->next == one##_end ? NULL : (one)->next)    \
		if ((one)->state != THREAD_EXITED)

struct task;

/* ---- thread.c ---- */

/* A copy of the running thread, with a new id and this sp. NULL if there are too many. */
struct thread *thread_clone(struct task *task, uint64_t sp);

/* NULL if no living thread has that id. */
struct thread *thread_find(const struct task *task, int id);

/* The living thread with the next higher id, or NULL. */
struct thread *thread_after(const struct task *task, int id);

/* Makes `next` the running thread. */
void thread_switch(struct task *task, struct thread *next);

/* The task's memory, with the running thread's stack as its window, for this step. */
const struct fwalk_memory *thread_memory(const struct task *task);

/* ---- thread_schedule.c ---- */

/* Gives the CPU to another thread, if the running one waits or has had its turn. */
void thread_schedule(struct task *task);

/*
 * Ends the waits of at most `most` threads that have this key and one of these
 * bits. Returns their number.
 */
uint32_t thread_wake(struct task *task, uint64_t key, uint32_t bits,
		     uint32_t most);

#endif
