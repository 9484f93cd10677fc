/* How one policy fares at one skid. */
#ifndef SKID_SCORE_H
#define SKID_SCORE_H

#include "lib/sample/policy.h"
#include "lib/judge/verdict.h"

/* A window, as only the judge sees it. Both truths may be cut at max-stack. */
struct skid_window {
	unsigned int task;
	uint64_t step; /* of the latch */
	uint64_t layout;
	uint32_t distance;
	bool valid;
	struct truth_chain at_latch;
	struct truth_chain at_interrupt;
};

/* A failure has the kind of its verdict. It may also be of this kind. */
#define SKID_SILENT VERDICT_COUNT

struct skid_example {
	bool found;
	unsigned int task;
	uint64_t step, layout;
	uint32_t distance;
	bool valid;
	bool claimed;
	uint64_t interrupt;
	struct fwalk_chain chain;
	struct fwalk_chain truth;
};

/* Start with it zeroed. */
struct skid_score {
	uint64_t samples;
	uint64_t verdicts[VERDICT_COUNT];
	uint64_t claimed;
	uint64_t silent;
	uint64_t invalid;
	uint64_t at_interrupt;
	uint64_t unjudged;
	uint64_t over_budget;
	uint64_t cost;
	uint64_t max_cost;
	struct skid_example examples[SKID_SILENT + 1];
};

/* `cost` is the instructions that the policy took. */
void skid_score_add(struct skid_score *score, const struct skid_window *window,
		    const struct fwalk_sample *sample, uint64_t cost);

void skid_score_log(const struct skid_score *score, struct skid_range range,
		    const struct policy *policy, uint32_t budget,
		    uint64_t period);

#endif
