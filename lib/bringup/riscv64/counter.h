/* The counters of the SBI's PMU extension. */
#ifndef COUNTER_H
#define COUNTER_H

#include "lib/bringup/riscv64/calls.h"

enum {
	PMU_NUM_COUNTERS,
	PMU_GET_INFO,
	PMU_CONFIG_MATCHING,
	PMU_START,
	PMU_STOP,
	PMU_FW_READ,
	PMU_FW_READ_HI,
	PMU_SNAPSHOT_SET_SHMEM,
	PMU_EVENT_GET_INFO,
};

#define PMU_CFG_SKIP_MATCH 0x01
#define PMU_CFG_CLEAR_VALUE 0x02
#define PMU_CFG_AUTO_START 0x04
#define PMU_CFG_SET_VUINH 0x08
#define PMU_CFG_SET_VSINH 0x10
#define PMU_CFG_SET_UINH 0x20
#define PMU_CFG_SET_SINH 0x40
#define PMU_CFG_SET_MINH 0x80
#define PMU_START_SET_INIT_VALUE 0x1
#define PMU_STOP_RESET 0x1
#define PMU_SNAPSHOT \
	0x2 /* INIT_SNAPSHOT for a start, TAKE_SNAPSHOT for a stop */

/* An event is a type and a code. */
#define PMU_TYPE(event) ((event) >> 16 & 0xf)
#define PMU_CACHE 0x10000
#define PMU_RAW 0x20000
#define PMU_RAW_V2 0x30000
#define PMU_FIRMWARE 0xf0000

#define PMU_HW_CPU_CYCLES 0x1
#define PMU_HW_INSTRUCTIONS 0x2
/* No check may let it wrap: under -icount, that aborts QEMU 7.2. */
#define PMU_DTLB_READ_MISS (PMU_CACHE | 0x19)
#define PMU_FW_SET_TIMER (PMU_FIRMWARE | 5)

/* The codes of other firmware events. */
enum {
	PMU_FW_MISALIGNED_LOAD,
	PMU_FW_MISALIGNED_STORE,
	PMU_FW_ACCESS_LOAD,
	PMU_FW_ACCESS_STORE,
	PMU_FW_ILLEGAL_INSN,
	PMU_FW_IPI_SENT = 6,
	PMU_FW_FENCE_I_SENT = 8,
};

struct pmu_snapshot {
	uint64_t overflowed;
	uint64_t values[64];
};

#define PMU_INFO_CSR(info) ((info)&0xfff)
#define PMU_INFO_WIDTH(info) (((info) >> 12 & 0x3f) + 1)
#define PMU_INFO_IS_FIRMWARE(info) ((info) >> 63)

#define pmu_call(...) hardware_call(SBI_EXT_PMU, __VA_ARGS__)

/* This hart's counters. A set has a bit for each of the first 64. */
struct counter_list {
	uint64_t total;
	uint64_t fixed; /* cycle and instret */
	uint64_t programmable;
	uint64_t firmware;
};

struct counter {
	uint64_t index;
	uint64_t csr; /* 0 for a firmware counter */
	uint64_t width;
	uint64_t event;
};

#define counter_each(index, set)                                      \
	for (uint64_t(index) = 0, counter_rest = (set); counter_rest; \
	     (index)++, counter_rest >>= 1)                           \
		if (counter_rest & 1)

static inline uint64_t counter_bit(const struct counter *counter)
{
	return UINT64_C(1) << counter->index;
}

/* NULL if the SBI has no PMU extension. */
const struct counter_list *counter_list(void);

/* Call it before another hart takes over. */
void counter_forget(void);

bool counter_can_overflow(void);

/*
 * After counter_list(): the set that may count an event. In a quick run, only the
 * first two and the last two.
 */
uint64_t counter_to_try(uint64_t event);

struct counter counter_at(uint64_t index, uint64_t event);

/* config_matching. counter_release() will free what it gives. */
struct sbi_result counter_match(uint64_t base, uint64_t mask, uint64_t flags,
				uint64_t event);

/* Whether that one counter can be had for its event. */
bool counter_try(const struct counter *counter);

/*
 * Configures a counter that is not in use, or returns why there is none. The check
 * fails if there was one before, and nothing has been kept since.
 */
const char *counter_take(struct counter *counter, uint64_t event,
			 uint64_t flags);

/* The same, skipping the check if there is none. */
bool counter_need(struct counter *counter, uint64_t event, uint64_t flags);

/* Takes a hardware counter, and then a firmware one. Skips if neither exists. */
void counter_with_each_kind(void (*check)(const struct counter *counter));

/* Stops and frees all that were taken. */
void counter_release(void);

/* The value, cut to its width. */
uint64_t counter_bits(const struct counter *counter, int64_t value);

/* Both return the SBI's error. */
int64_t counter_start(const struct counter *counter, int64_t value);
int64_t counter_stop(const struct counter *counter);

/* Its value, as a signed number of its width: negative until it wraps. */
int64_t counter_read(const struct counter *counter);

/* A start value from which it will not wrap while we run. */
int64_t counter_far(const struct counter *counter);

/* Its bit of scountovf. */
bool counter_overflowed(const struct counter *counter);

/* Stops it, and clears the pending interrupt so that it can overflow again. */
void counter_acknowledge(const struct counter *counter);

/* From counter_steps.c. The first starts it at counter_far(). */
bool counter_runs(const struct counter *counter);
bool counter_stops(const struct counter *counter);
bool counter_is(const struct counter *counter, bool counting,
		const char *after);
bool counter_is_near(const struct counter *counter, int64_t value,
		     const char *after);

/* As user_spin_for(), but in S-mode. */
int counter_spin_in_supervisor(uint64_t laps);

/* The counter behind the PMU alarm that was opened last. */
extern struct counter counter_of_alarm;

#endif
