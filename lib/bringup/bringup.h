/* Checking whether this machine can be profiled. The output is TAP. */
#ifndef BRINGUP_H
#define BRINGUP_H

#include "drivers/platform.h"

#define BRINGUP_MAX_CPUS 64

struct bringup_config {
	/* Patterns, separated by commas, or NULL. */
	const char *filter;
	const char *skip;
	const char *require;
	uint64_t list;
	uint64_t quick;
	uint64_t strict;
	uint64_t cpus; /* how many to check; 0 for the default */
	uint64_t patience; /* in laps; 0 for the default */
	uint64_t raw_event; /* one that counts in any loop; 0 if none is known */
};

extern const struct bringup_config *bringup_config;

/*
 * Returns whether all went well. If other CPUs are checked, the last of them
 * ends the run instead.
 */
bool bringup_run(const struct platform *platform,
		 const struct bringup_config *config);

#endif
