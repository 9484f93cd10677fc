/* Running walkers that may fault, hang, or write where they should not. */
#ifndef CONTEST_H
#define CONTEST_H

#include "lib/judge/sites.h"
#include "lib/harness/guard.h"
#include "lib/harness/walker.h"

/* A walker that has hung this often is not run again. */
#define CONTEST_MAX_HANGS 100

struct contestant {
	struct walker walker;
	/* The latest walk. Its verdict is only "crashed", or not yet. */
	struct sites_walk walk;
	struct guard_failure failure; /* why it crashed; no cause if retired */
	unsigned int hangs;
	struct contest_desk *desk; /* for a user's walker */
};

/* As walker_open(). */
void contest_open(struct contestant *one, const char *name, struct task *task,
		  size_t max_stack);

/* The patience that a guard needs for contest_walk(). */
uint64_t contest_patience(size_t max_stack);

/*
 * Lets each of them walk. They get the registers and memory, and no truth.
 * Returns true if one hung, which takes a while.
 */
bool contest_walk(struct contestant *first, size_t count, struct guard *guard,
		  const struct fwalk_regs *regs);

static inline bool contest_is_retired(const struct contestant *one)
{
	return one->hangs >= CONTEST_MAX_HANGS;
}

#endif
