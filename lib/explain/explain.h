/* The explain mode: logs the machine's state at chosen steps. */
#ifndef EXPLAIN_H
#define EXPLAIN_H

#include "lib/log/explain_format.h"
#include "lib/task/task.h"

#define EXPLAIN_NEVER UINT64_MAX

struct explain_config {
	const char *const *walkers;
	size_t walker_count;
	size_t max_stack;

	/* Every step from `from` to `to` is logged. */
	uint64_t from;
	uint64_t to;
	/*
	 * With a span, those move: to the first step at `start` or the focus, and
	 * again to a focus that comes later. `to` is then `span` steps further.
	 */
	uint64_t span;
	uint64_t start, start_key;
	/* The focus is logged too: this step, or the hit-th arrival at any place. */
	uint64_t step;
	uint64_t places[EXPLAIN_MAX_PLACES];
	uint64_t keys[EXPLAIN_MAX_PLACES]; /* each one's module_key() */
	size_t place_count;
	uint64_t hit;
	uint64_t thread; /* unless 0, the focus is one of this thread's steps */
	bool dump; /* log all of the task's memory at the focus */
};

/* Ends the task as soon as there is nothing more to log. */
void explain_run(struct task *task, const struct explain_config *config);

/* From dump.c: logs all that a core file needs. */
void explain_dump(struct task *task);

#endif
