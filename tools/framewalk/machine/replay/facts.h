/* What must be known of a boot before its records can be reported. */
#pragma once

#include "machine/machine.h"
#include "machine/replay/boots.h"

/* What the log does not say is NULL or 0. */
struct facts {
	const char *arch;
	const char *mode;
	/* The boot arguments, and the same settings from the summary. */
	const char *walker, *max_steps, *max_stack, *period, *kernel;
	const char *skid, *skid_policy, *seed;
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

/* Fails unless `program` and the tasks after it are those that the log is of. */
void facts_check_programs(const struct facts *facts,
			  const struct program *program, const char *log_name);
