/*
 * A run's samples, counted by chain. Names are looked up only at the end, and
 * once for each distinct address, so a sample costs one hash look-up and, if
 * its chain has been seen before, no memory.
 */
#pragma once

#include "base/intern.h"
#include "commands/record/call_graph.h"
#include "commands/record/sample.h"

struct function {
	struct call_name name;
	size_t task;
	const struct loaded_module *module; /* or NULL */
	uint64_t self;
	uint64_t total;
	size_t last_chain; /* that counted in `total`, plus one */
};

/* Start with it zeroed. */
struct profile {
	struct intern chains; /* each one's value is its number of samples */
	uint64_t samples;

	/* From profile_finish(). With several tasks, each is a branch. */
	struct call_node frames; /* one node for each entry of a chain */
	struct call_node graph; /* with inlined functions, and no recursion */
	ARRAY(struct function)
	functions; /* with samples of their own, most first */
	uint64_t task_samples[BUNDLE_MAX_TASKS];
};

void profile_add(struct profile *profile, const struct sample *sample);

/* Names and counts the samples. `kernel` may be NULL if no sample needs it. */
void profile_finish(struct profile *profile, struct run *run,
		    struct symbols *kernel);
