/* From --at PLACE to the addresses at which a visit of that place begins. */
#pragma once

#include "session/session.h"

struct target {
	/* In decimal, for the boot arguments: each address, and its file's key. */
	struct words addresses, keys;
	/* If there is none: why not. Otherwise: why it might never run, or "". */
	const char *reason;
};

/* Looks in the program; or else in the vDSO and every library that it loads. */
struct target target_find(const char *place, const struct run *run);
