/*
 * What the user expects of each check, from --baseline and --errata. The host sends
 * it as the initrd: RULES_HEADER, and then lines of "KIND NAME[ DEFECT]", at most
 * one for a check and in the order of the table.
 */
#ifndef RULES_H
#define RULES_H

#include <stdbool.h>
#include <stddef.h>

#define RULES_MAGIC "framewalk-rules "
#define RULES_HEADER RULES_MAGIC "1\n"

#define RULES_PASSED "passed" /* it must pass */
#define RULES_KNOWN "known" /* it must fail */
#define RULES_FLAKY "flaky" /* it may fail */

/* Why list=1 skips each check. Such output is no baseline. */
#define RULES_ONLY_LISTED "only listed"

#define RULES_MAX_DEFECT 120

/* What a check's result is held against. */
struct expectation {
	const char *defect; /* excuses a failure; or NULL */
	bool certain; /* with that defect, a pass is a failure */
	bool is_race; /* with that defect, the result says nothing */
	const char *required; /* why a skip is a failure; or NULL */
};

/*
 * Gives one for each row of check_table. An initrd of another kind is ignored, and
 * a damaged one ends the run.
 */
struct expectation *rules_read(const char *initrd, size_t size);

#endif
