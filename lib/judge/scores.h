/*
 * All walkers' results on one task. This half of the judge needs only the true
 * chain, so the host uses it on recorded steps.
 */
#ifndef SCORES_H
#define SCORES_H

#include "lib/judge/sites.h"

struct scores_config {
	const char *const *walkers; /* their names */
	size_t walker_count;
	size_t examples; /* how many sites keep one, for each walker */
	uint64_t log_from; /* the first step to log; UINT64_MAX for none */
	uint64_t period; /* see struct score */
	uint32_t against; /* a bit for each walker that is exact in every example */
};

struct scores;

/* Takes memory from the pool. `task` is the number that its records carry. */
struct scores *scores_open(struct scores_config config, uint64_t task);

/* Gives each walker's walk of this step its verdict, and counts it. */
void scores_add(struct scores *scores, struct sites_step step,
		const struct truth_chain *truth, struct walk *const *walks);

/* The same for a step that has no truth, where only a crash counts. */
void scores_add_unjudged(struct scores *scores, struct sites_step step,
			 uint64_t pc, struct walk *const *walks);

void scores_log(const struct scores *scores);

#endif
