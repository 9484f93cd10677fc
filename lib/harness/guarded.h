/* Running walkers that may fault, hang, or write where they should not. */
#ifndef GUARDED_H
#define GUARDED_H

#include "lib/harness/guard.h"
#include "lib/harness/walker.h"

struct guarded {
	struct walker walker;
	struct walk walk; /* the latest */
	unsigned int hangs;
	struct guarded_copies *copies; /* for a user's walker */
};

/* As walker_open(). */
void guarded_open(struct guarded *one, const char *name, struct task *task,
		  size_t max_stack);

/* For the walks to come; at most `max_stack`. The chain still ends at its fence. */
void guarded_set_capacity(struct guarded *one, size_t capacity);

/* The patience that a guard needs for guarded_walk(). */
uint64_t guarded_patience(size_t max_stack);

/* What is wrong with the count and the stop reason that a walker gave, or NULL. */
const char *guarded_mistake(const struct walk *walk);

/*
 * Lets each of them walk. They get the registers and memory, and no truth.
 * Returns true if one hung, which takes a while.
 */
bool guarded_walk(struct guarded *first, size_t count, struct guard *guard,
		  const struct fwalk_regs *regs);

#endif
