/*
 * The steps of one task that the host has walked. They are fewer than the recorded
 * ones under replay's --only, or after a time-out or Ctrl-C. So these counts
 * replace the firmware's.
 */
#pragma once

#include "lib/judge/coverage.h"
#include "machine/recording/events.h"
#include "machine/recording/native_log.h"

/* Start with it zeroed. */
struct walked {
	uint64_t count; /* with those that have no truth */
	uint64_t positions[POSITION_COUNT];
	struct coverage coverage;
	uint64_t end; /* the first step that was not reached */
};

void walked_add(struct walked *walked, const struct events *events);

/* Mends a `verify` record. `only` may be NULL. */
void walked_mend_summary(const struct walked *walked, struct log_record *record,
			 const char *only);

/* Makes an `end` or `ended` record say that the run was stopped at these steps. */
void walked_mend_end(struct log_record *record, uint64_t steps);
