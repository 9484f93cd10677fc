#include "base/verdicts.h"

const struct field verdict_counts_fields[] = {
	FIELD(verdict_counts, exact),
	FIELD(verdict_counts, truncated),
	FIELD(verdict_counts, missing),
	FIELD(verdict_counts, extra),
	FIELD(verdict_counts, wrong),
	FIELD(verdict_counts, crashed),
	FIELD(verdict_counts, claimed),
	FIELD(verdict_counts, silent),
	{ 0 },
};

uint64_t verdicts_failed(const struct verdict_counts *counts)
{
	return counts->truncated + counts->missing + counts->extra +
	       counts->wrong + counts->crashed;
}

uint64_t verdicts_judged(const struct verdict_counts *counts)
{
	return counts->exact + verdicts_failed(counts);
}
