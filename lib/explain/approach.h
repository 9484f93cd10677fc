/*
 * Reaching a late step quickly. The tracker knows only what it has seen, so the
 * steps just before that one are not skipped, and nor is any of a short run.
 */
#ifndef APPROACH_H
#define APPROACH_H

#include "lib/explain/explain.h"
#include "lib/explain/tracker.h"
#include "lib/judge/module_steps.h"
#include "lib/skip/skipper.h"

/* The caller sets the first three. */
struct approach {
	const struct explain_config *config;
	struct tracker *tracker;
	struct module_steps *modules;
	struct skipper *skipper; /* NULL if no step will be skipped */
};

/* In place of task_start(). */
void approach_start(struct approach *approach, struct stepper *stepper,
		    struct position_tracker *positions);

/* After each step. `next` is the first that is known to be logged, or EXPLAIN_NEVER. */
void approach_go_on(struct approach *approach, uint64_t next);

/* Whether `pc` is this address in the module that has this module_key(). */
bool approach_is_at(const struct view *view, uint64_t pc, uint64_t address,
		    uint64_t key);

/* Whether it is one of the places. */
bool approach_is_place(const struct explain_config *config,
		       const struct view *view, uint64_t pc);

#endif
