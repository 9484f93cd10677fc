/* The counters of the SBI's PMU extension. */
#ifndef COUNTER_H
#define COUNTER_H

#include "lib/bringup/riscv64/hardware.h"

enum {
	PMU_NUM_COUNTERS,
	PMU_GET_INFO,
	PMU_CONFIG_MATCHING,
	PMU_START,
	PMU_STOP,
	PMU_FW_READ,
};

#define PMU_CFG_SET_UINH 0x20
#define PMU_CFG_SET_SINH 0x40
#define PMU_START_SET_INIT_VALUE 0x1
#define PMU_STOP_RESET 0x1

/*
 * No check may use another hardware event: under -icount, the overflow of a
 * TLB-miss counter aborts QEMU 7.2.
 */
#define PMU_HW_CPU_CYCLES 0x1
#define PMU_HW_INSTRUCTIONS 0x2
#define PMU_FW_SET_TIMER 0xf0005

#define PMU_INFO_CSR(info) ((info)&0xfff)
#define PMU_INFO_WIDTH(info) (((info) >> 12 & 0x3f) + 1)
#define PMU_INFO_IS_FIRMWARE(info) ((info) >> 63)

#define SBI_SUCCESS 0
#define SBI_ERR_NOT_SUPPORTED (-2)
#define SBI_ERR_INVALID_PARAM (-3)
#define SBI_ERR_ALREADY_STARTED (-7)
#define SBI_ERR_ALREADY_STOPPED (-8)

#define pmu_call(...) hardware_call(SBI_EXT_PMU, __VA_ARGS__)

/* This hart's counters. A set has a bit for each of the first 64. */
struct counter_list {
	uint64_t total;
	uint64_t programmable;
	uint64_t firmware;
};

struct counter {
	uint64_t index;
	uint64_t csr; /* 0 for a firmware counter */
	uint64_t width;
};

/* NULL if the SBI has no PMU extension. */
const struct counter_list *counter_list(void);

/* Call it before another hart takes over. */
void counter_forget(void);

bool counter_can_overflow(void);

/* Configures a counter that is not in use, or returns why there is none. */
const char *counter_take(struct counter *counter, uint64_t event,
			 uint64_t flags);

/* The same, skipping the check if there is none. */
bool counter_need(struct counter *counter, uint64_t event, uint64_t flags);

/* Stops and frees all that were taken. */
void counter_release(void);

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

/* The counter behind the PMU alarm that was opened last. */
extern struct counter counter_of_alarm;

#endif
