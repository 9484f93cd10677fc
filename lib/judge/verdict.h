/* Comparing a chain with the truth. */
#ifndef VERDICT_H
#define VERDICT_H

#include "lib/fwalk/fwalk.h"
#include "lib/truth/chain.h"

enum verdict {
	VERDICT_EXACT, /* the truth, cut at the chain's capacity */
	VERDICT_TRUNCATED, /* a prefix of the truth */
	VERDICT_MISSING, /* the truth with entries left out */
	VERDICT_EXTRA, /* the truth with entries added */
	VERDICT_WRONG,
	VERDICT_CRASHED,
	VERDICT_COUNT
};

/* Never VERDICT_CRASHED. */
enum verdict verdict_of(const struct fwalk_chain *chain,
			const struct truth_chain *truth);

const char *verdict_name(enum verdict verdict);

/* Adds a field to the open record for each verdict from `first` to `last`. */
void verdict_log_counts(const uint64_t *counts, enum verdict first,
			enum verdict last);

#endif
