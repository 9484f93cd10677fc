/* The known defects of platforms, matched by the versions that they report. */
#ifndef ERRATA_H
#define ERRATA_H

#include <stdint.h>

#include "lib/bringup/rules.h"

#define ERRATA_VERSION(major, minor) ((uint64_t)(major) << 16 | (minor))

/* machine_identify() fills it in. A version is 0 for what this platform is not. */
extern struct errata_platform {
	uint64_t qemu;
	uint64_t opensbi;
} errata_platform;

/* Adds the defects that occur here, for each check that has no rule of the user's. */
void errata_apply(struct expectation *all);

struct erratum {
	const char *check;
	const char *defect;
	/* Where it occurs. A range of zeros stands for any platform. */
	struct errata_range {
		uint64_t first, last;
	} qemu, opensbi;
	/* It depends on how the emulator is run, so its check may pass. */
	bool varies;
	/* Only in real time, where it is a race. */
	bool is_race;
};

/* This ISA's. The last has no check. */
extern const struct erratum errata_table[];

#define QEMU_7_2 .qemu = { ERRATA_VERSION(7, 2), ERRATA_VERSION(7, 2) }
#define QEMU_10_0 .qemu = { ERRATA_VERSION(10, 0), ERRATA_VERSION(10, 0) }
#define QEMU_EITHER .qemu = { ERRATA_VERSION(7, 2), ERRATA_VERSION(10, 0) }

#endif
