/* From --at PLACE to the addresses at which a visit of that place begins. */
#pragma once

#include "program/symbols.h"

struct target {
	struct words addresses; /* in decimal, for the boot arguments */
	/* If there is none: why not. Otherwise: why it might never run, or "". */
	const char *reason;
};

struct target target_find(const char *place, const struct program *program,
			  struct symbols *symbols);
