/* Scores finished walks against the truth of one task, and logs the results. */
#ifndef JUDGE_H
#define JUDGE_H

#include "lib/judge/scores.h"
#include "lib/truth/truth.h"

struct judge_config {
	const char *const *walkers; /* their names */
	size_t walker_count;
	size_t examples; /* how many sites keep one, for each walker */
	bool log_steps;
	uint64_t log_from; /* with that: the first step to log */
	uint32_t against; /* see scores.h */
	const char *only; /* names of functions, between commas; or NULL */
	const uint64_t *only_code; /* and these ranges: see coverage.h */
	size_t only_code_count;
	/* Unless both are 0, a step is judged only if one of them asks for it. */
	uint64_t visits, period;
};

static inline bool judge_is_partial(const struct judge_config *config)
{
	return config->only || config->visits || config->period;
}

struct judge;

/* Takes memory from the pool. `task` is the number that its records carry. */
struct judge *judge_open(const struct judge_config *config, struct truth *truth,
			 uint64_t task);

/* Leaves out all steps before the first at this address, unless it is 0. */
void judge_start_at(struct judge *judge, uint64_t pc);

/* Call it at every step. If it returns true, call judge_walks() too. */
bool judge_step(struct judge *judge);

/* Gives each walker's walk of this step its verdict, counts it, and returns the step. */
struct sites_step judge_walks(struct judge *judge, struct walk *const *walks);

/* ---- For skipping steps. These follow judge_step() ---- */

struct position_tracker *judge_positions(const struct judge *judge);

/* The next step that the period asks for, or UINT64_MAX. */
uint64_t judge_due(const struct judge *judge);

/* Whether any other step at `pc` may be judged. */
bool judge_wants(struct judge *judge, uint64_t pc);

/* At a callee's entry: whether the next such call from the same site will be. */
bool judge_wants_call(struct judge *judge);

/* Counts steps in the module of `pc`, for which judge_step() is not called. */
void judge_skip(struct judge *judge, uint64_t pc, uint64_t steps);

void judge_log(const struct judge *judge);

#endif
