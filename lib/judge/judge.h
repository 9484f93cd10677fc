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
	const char *only; /* names of functions, between commas; or NULL */
	const uint64_t *only_code; /* and these ranges: see coverage.h */
	size_t only_code_count;
};

struct judge;

/* Takes memory from the pool. `task` is the number that its records carry. */
struct judge *judge_open(const struct judge_config *config, struct truth *truth,
			 uint64_t task);

/* Call it at every step. If it returns true, call judge_walks() too. */
bool judge_step(struct judge *judge);

/* Gives each walker's walk of this step its verdict, counts it, and returns the step. */
struct sites_step judge_walks(struct judge *judge, struct walk *const *walks);

void judge_log(const struct judge *judge);

#endif
