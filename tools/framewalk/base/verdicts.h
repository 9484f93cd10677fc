/* How many of a walker's chains got each verdict: see docs/terms.md. */
#pragma once

#include "base/fields.h"

struct verdict_counts {
	struct presence present;
	uint64_t exact, truncated, missing, extra, wrong, crashed;
	/* These two overlap the others. */
	uint64_t claimed, silent;
};

extern const struct field verdict_counts_fields[];

/* The chains that were not exact, and all that were judged. */
uint64_t verdicts_failed(const struct verdict_counts *counts);
uint64_t verdicts_judged(const struct verdict_counts *counts);
