/* Names for a site and for a function, on which both sides of a comparison agree. */
#pragma once

#include "commands/verify/results.h"

struct site_name {
	const char *module;
	/* The module less its version; "" for the program and the vDSO, which never move. */
	const char *library;
	uint64_t address; /* in a library, the file's own */
	const char *function;
	const char *place; /* "main+0x1c" */
};

struct site_name baseline_name_new(const struct run *task,
				   const struct site *site);
struct site_name baseline_name_old(const struct run *task,
				   const struct results *old,
				   const struct site *site);

/* The vDSO's trampolines are compared as one place: 0.2.0 had one, at another address. */
#define BASELINE_TRAMPOLINE "[signal trampoline]"

/* What a function of either side is counted under, when the runs differ. */
const char *baseline_family(const struct run *task, const struct results *old,
			    const char *function);

/* Whether both runs loaded the same libraries, with the same contents. */
bool baseline_same_libraries(const struct run *task, const struct results *old);
