/*
 * A probe runs one instruction, in user or supervisor mode, and records all that
 * the next trap has set. The firmware forwards some traps to the supervisor by
 * setting that state itself, and emulates others.
 */
#ifndef PROBE_H
#define PROBE_H

#include "lib/bringup/user.h"

#define SSTATUS_SPIE 0x20
#define SSTATUS_SPP 0x100

#define CAUSE_FETCH_ACCESS 1
#define CAUSE_ILLEGAL 2
#define CAUSE_BREAKPOINT 3
#define CAUSE_LOAD_MISALIGNED 4
#define CAUSE_LOAD_ACCESS 5
#define CAUSE_STORE_MISALIGNED 6
#define CAUSE_STORE_ACCESS 7
#define CAUSE_FETCH_PAGE 12
#define CAUSE_LOAD_PAGE 13
#define CAUSE_STORE_PAGE 15
#define CAUSE_BIT(name) (1u << CAUSE_##name)

/*
 * A probe's code, in probes.inc, has its instruction at PROBE_OFFSET. That takes its
 * address from a0 or sp, and loads or stores a2. What follows adds PROBE_COMPLETE
 * to a3, in two steps of two bytes, and ends at a breakpoint.
 */
#define PROBE_OFFSET 4
#define PROBE_VALUE 12
#define PROBE_COUNT 13
#define PROBE_COMPLETE 3

/* What a2 starts with. Each byte differs, and has its sign bit set. */
#define PROBE_PATTERN UINT64_C(0xf8e7d6c5b4a39281)

extern const uint8_t probe_ecall[], probe_load[], probe_store[], probe_unimp[],
	probe_reserve[], probe_atomic[];

struct probe {
	const uint8_t *code;
	uint64_t address;
	bool supervisor;
	bool interrupts; /* sstatus.SIE while it runs */
	bool vectored; /* stvec's mode */

	/* probe_run() sets the rest. */
	struct context context;
	uint64_t pc; /* of the instruction */
	uint64_t scause, sstatus;
	uint64_t entry; /* the offset from stvec's base at which the trap came in */
};

/* Returns whether the instruction has completed. */
bool probe_run(struct probe *probe);

/* Whether the count of instructions shows, for certain, that firmware ran; or not. */
bool probe_met_firmware(const struct probe *probe);
bool probe_avoided_firmware(const struct probe *probe);

/* check_equal(), with the probe's instruction and mode in the text. */
bool probe_equal(const struct probe *probe, const char *what, uint64_t expected,
		 uint64_t seen);

/*
 * Checks a trap of the instruction: one of the causes in that set, at `pc`, with
 * nothing done, and with the old mode and mask saved.
 */
bool probe_trapped(const struct probe *probe, uint32_t causes, uint64_t pc);

/* Maps a page of the SBI's own at USER_MOVING. False if it is open to us. */
bool probe_map_guarded(void);

#endif
