#include "lib/bringup/errata.h"

/* The releases of OpenSBI from one minor number to another. */
#define OPENSBI(from, to) \
	.opensbi = { ERRATA_VERSION(1, from), ERRATA_VERSION(1, to) }
#define LATEST 0xffff

#define FILTERS "QEMU 7.2 ignores the mode filters"
#define ZERO "QEMU 7.2 takes a start at 0 for an overflow"
#define FALLS_BACK "OpenSBI falls back on a fixed counter"
#define HIDDEN "QEMU 10.0 hides the overflow interrupt from S-mode"

const struct erratum errata_table[] = {
	{ "trap/state/csr", "QEMU 7.2 takes it for a read", QEMU_7_2 },
	/* With a thread for each hart, it does not. */
	{ "trap/state/amo", "QEMU 7.2 takes it for a load", QEMU_7_2,
	  .varies = true },
	{ "pmu/stop", "QEMU 7.2 forgets a stopped counter's count", QEMU_7_2 },
	{ "pmu/filter/user", FILTERS, QEMU_7_2 },
	{ "pmu/filter/supervisor", FILTERS, QEMU_7_2 },
	{ "pmu/filter/machine", FILTERS, QEMU_7_2 },
	/*
	 * QEMU's timer expires at the write. Since 1.4, OpenSBI writes a counter
	 * before it lets it count, so the expiry is ignored if it is in time.
	 */
	{ "pmu/from-zero", ZERO, QEMU_7_2, OPENSBI(0, 3) },
	{ "pmu/from-zero", ZERO ", if its timer is late", QEMU_7_2,
	  OPENSBI(4, LATEST), .is_race = true },
	{ "pmu/stale-deadline", "QEMU 7.2 keeps a stopped counter's deadline",
	  QEMU_7_2 },
	{ "pmu/shared-deadline", "QEMU 7.2 has one deadline for all counters",
	  QEMU_7_2 },
	{ "pmu/same-event", "QEMU 7.2 gives an event to one counter only",
	  QEMU_7_2 },
	{ "pmu/overflow/instructions", HIDDEN, QEMU_10_0 },
	{ "pmu/overflow/cycles", HIDDEN, QEMU_10_0 },
	{ "pmu/sse", "QEMU 10.0 hides the overflow from the SBI too",
	  QEMU_10_0 },

	/*
	 * These have been seen in 1.1, 1.6 or 1.9. A range runs on to the last release
	 * that is not known to have mended it.
	 */
	{ "trap/vectored", "OpenSBI jumps to stvec with its mode",
	  OPENSBI(0, 8) },
	{ "trap/time", "OpenSBI gives the time despite scounteren",
	  OPENSBI(0, 5) },
	{ "pmu/base/fw", "OpenSBI ignores this base", OPENSBI(2, 8) },
	{ "pmu/outside", FALLS_BACK, OPENSBI(0, 8) },
	/* With Sscofpmf, it no longer does. */
	{ "pmu/outside", FALLS_BACK, OPENSBI(9, LATEST), .varies = true },
	{ "pmu/flags/skip", "OpenSBI takes the base for the first",
	  OPENSBI(0, 5) },
	{ "pmu/flags/cache", "OpenSBI ignores the flags here", OPENSBI(0, 8) },
	{ "pmu/info/fw", "OpenSBI lists no firmware event",
	  OPENSBI(2, LATEST) },
	{ "pmu/errors/again", "OpenSBI lacks these errors here",
	  OPENSBI(0, 8) },
	{ "pmu/errors/set", "OpenSBI gives the last counter's result",
	  OPENSBI(0, LATEST) },
	{ "pmu/errors/undefined", "OpenSBI takes any firmware event",
	  OPENSBI(0, 5) },
	{ "pmu/errors/read", "OpenSBI reads hardware counters too",
	  OPENSBI(0, 5) },
	{ "pmu/errors/read-hi", "OpenSBI checks no index here", OPENSBI(2, 8) },
	{ "pmu/errors/flags", "OpenSBI ignores reserved flags",
	  OPENSBI(7, LATEST) },
	{ "ipi/errors", "OpenSBI drops unknown harts", OPENSBI(2, 8) },
	{ NULL },
};
