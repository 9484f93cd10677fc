/* Comparing a chain with the truth. */
#ifndef VERDICT_H
#define VERDICT_H

#include "lib/fwalk/fwalk.h"

enum verdict {
	VERDICT_EXACT, /* the truth, cut at the chain's capacity */
	VERDICT_TRUNCATED, /* a prefix of the truth */
	VERDICT_MISSING, /* the truth with entries left out */
	VERDICT_EXTRA, /* the truth with entries added */
	VERDICT_WRONG,
	VERDICT_CRASHED,
	VERDICT_COUNT
};

/*
 * How many of the truth's return addresses have each hash. A zero shows that an
 * address is absent, without a search through a very deep recursion.
 */
struct verdict_census {
	uint32_t tally[4096];
};

static inline size_t verdict_hash(uint64_t address)
{
	return (address >> 1 ^ address >> 13) % 4096;
}

static inline uint32_t *verdict_tally(struct verdict_census *census,
				      uint64_t address)
{
	return &census->tally[verdict_hash(address)];
}

struct verdict_truth {
	const uint64_t *entry;
	size_t count;
	const struct verdict_census *census; /* may be NULL */
};

/* Never VERDICT_CRASHED. */
enum verdict verdict_of(const struct fwalk_chain *chain,
			const struct verdict_truth *truth);

const char *verdict_name(enum verdict verdict);

/* Adds a field to the open record for each verdict from `first` to `last`. */
void verdict_log_counts(const uint64_t *counts, enum verdict first,
			enum verdict last);

#endif
