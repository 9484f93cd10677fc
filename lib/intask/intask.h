/*
 * Walkers that run inside the task, in user mode, from a signal frame: a function
 * of the task that is like backtrace(), or a direct walker. docs/in-task.md
 * describes both.
 */
#ifndef INTASK_H
#define INTASK_H

#include "lib/intask/fork.h"

struct intask {
	struct walk walk; /* the latest */
	struct intask *next; /* for the caller */
	const char *name;
	struct fork *fork;
	uint64_t buffer; /* the chain, in the fork */
	size_t room; /* its entries */
	uint64_t function; /* 0 until it has been looked up */
	struct direct *direct; /* NULL for a function */
	unsigned int hangs;
};

/* The names of the walkers that are functions of the task, between commas. */
extern const char *intask_functions;

/* Whether the walker of that name is of either kind. */
bool intask_is_known(const char *name);

/* NULL if it is not. */
struct intask *intask_open(const char *name, struct task *task,
			   size_t max_stack);

/* Where the task must have come before those functions can be called, or 0. */
uint64_t intask_first_pc(const struct task *task);

/* Walks from the task's present step. */
void intask_walk(struct intask *one, const struct source *watchdog);

#endif
