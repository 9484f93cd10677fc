/* What must be known of a boot before its records can be reported. */
#ifndef FACTS_H
#define FACTS_H

#include "machine/replay/boots.h"
#include "session/session.h"

/* What the log does not say is NULL or 0. */
struct facts {
	const char *arch;
	const char *mode;
	/* The boot arguments, and the same settings from the summary. */
	json_t *settings;
	bool has_steps;
	size_t task_count;
	struct facts_task {
		const char *name; /* NULL if it has no `program` record */
		uint32_t identity;
		uint64_t steps;
		uint64_t eh_frame; /* that section's size */
	} task[BUNDLE_MAX_TASKS];
};

struct facts facts_gather(const struct boot *boot);

/* NULL if the log does not give that setting. */
const char *facts_setting(const struct facts *facts, const char *key);

/* Fails unless the run's programs are those that the log is of. */
void facts_check_programs(const struct facts *facts, const struct run *run,
			  const char *log_name);

#endif
