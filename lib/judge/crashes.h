/* A tally of one walker's crashes on one task. */
#ifndef JUDGE_CRASHES_H
#define JUDGE_CRASHES_H

#include "lib/judge/walk.h"

#define CRASH_KINDS 8

/* Start with it zeroed. */
struct crashes {
	uint64_t count;
	uint64_t last; /* the step of the last crash that it was run for */
	bool is_retired;
	/* Crashes that have the same cause, at the same place in the walker. */
	struct crash_kind {
		struct walk_failure failure;
		uint64_t count;
		uint64_t step; /* the first */
	} kinds[CRASH_KINDS];
};

void crashes_add(struct crashes *crashes, const struct walk_failure *failure,
		 uint64_t step);

/* Adds the field `retired` to the open record, if the walker was. */
void crashes_put_retired(const struct crashes *crashes);

/* Writes a `walker-crash` record for each kind. */
void crashes_log(const struct crashes *crashes, const char *walker,
		 uint64_t task);

#endif
