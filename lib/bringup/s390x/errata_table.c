#include "lib/bringup/errata.h"

#define UNSIGNED "QEMU's CPU timer is unsigned"
#define LOST_BRANCH "QEMU 7.2 loses a taken branch at a PER event"
#define LATE "QEMU 10.0 reports this PER event late"

const struct erratum errata_table[] = {
	{ "timer/cpu-timer/withdraw", "QEMU keeps an expired CPU timer pending",
	  QEMU_EITHER },
	{ "timer/cpu-timer/past", UNSIGNED, QEMU_EITHER },
	{ "timer/cpu-timer/negative", UNSIGNED, QEMU_EITHER },
	{ "per/branch", LOST_BRANCH, QEMU_7_2 },
	{ "per/stepped-branch", LOST_BRANCH, QEMU_7_2 },
	{ "per/condition-code",
	  "QEMU 7.2 loses the condition code at a PER event", QEMU_7_2 },
	{ "per/store", LATE, QEMU_10_0 },
	{ "per/stepped-branch", LATE, QEMU_10_0 },
	{ NULL },
};
