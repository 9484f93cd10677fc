/* One walker's results on one task. */
#ifndef SCORE_H
#define SCORE_H

#include "lib/judge/crashes.h"
#include "lib/judge/sites.h"

struct score_tally {
	uint64_t verdicts[VERDICT_COUNT];
	uint64_t silent;
	uint64_t first_step, first_pc; /* of its first failure */
	bool failed;
};

/* Start with it zeroed, but for `walker` and the settings of `sites`. */
struct score {
	const char *walker;
	struct score_tally tally[POSITION_COUNT];
	uint64_t stops[FWALK_STOP_COUNT];
	uint64_t crashed_unjudged;
	/* Unless it is 0, the steps that are multiples of it are also counted apart. */
	uint64_t period;
	uint64_t sampled, sampled_exact, sampled_silent;
	struct crashes crashes;
	struct sites sites;
};

/* Counts a walk that has its verdict. */
void score_walk(struct score *score, const struct walk *walk,
		struct sites_step step, const struct truth_chain *truth);

/* Where there is no truth, only a crash counts. */
void score_unjudged(struct score *score, const struct walk *walk,
		    uint64_t step);

/* Writes the `walker` record, and those that belong to it. */
void score_log(const struct score *score, uint64_t task);

#endif
