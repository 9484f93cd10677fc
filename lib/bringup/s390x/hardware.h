/*
 * Every access of the checks to the clocks, the control registers and other
 * CPUs. They are functions of their own so that tests can put faulty hardware
 * behind them.
 */
#ifndef HARDWARE_H
#define HARDWARE_H

#include <stdbool.h>
#include <stdint.h>

/* External-interruption codes. */
#define EXTERNAL_CLOCK_COMPARATOR 0x1004
#define EXTERNAL_CPU_TIMER 0x1005
#define EXTERNAL_EMERGENCY_SIGNAL 0x1201
#define EXTERNAL_CALL 0x1202

/* Their subclass masks, in control register 0. */
#define CR0_EMERGENCY_SIGNAL 0x4000
#define CR0_EXTERNAL_CALL 0x2000

#define LOWCORE_EXTERNAL_CPU 0x84
#define LOWCORE_EXTERNAL_CODE 0x86

/* The orders of SIGNAL PROCESSOR. */
#define SIGP_UNASSIGNED 0x00
#define SIGP_SENSE 0x01
#define SIGP_EXTERNAL_CALL 0x02
#define SIGP_EMERGENCY_SIGNAL 0x03
#define SIGP_START 0x04
#define SIGP_STOP 0x05
#define SIGP_RESTART 0x06
#define SIGP_INITIAL_CPU_RESET 0x0b
#define SIGP_SET_PREFIX 0x0d
#define SIGP_STORE_STATUS_AT_ADDRESS 0x0e

/* Its condition codes, and the status that comes with the second. */
#define CC_ACCEPTED 0
#define CC_STATUS_STORED 1
#define CC_BUSY 2
#define CC_NOT_OPERATIONAL 3
#define STATUS_INVALID_ORDER 0x002
#define STATUS_STOPPED 0x040
#define STATUS_EXTERNAL_CALL_PENDING 0x080
#define STATUS_INCORRECT_STATE 0x200

#define FACILITY_COUNTERS 67
#define FACILITY_SAMPLING 68
#define FACILITY_NO_EXECUTE 130

/* Control register 9. */
#define PER_BRANCH 0x80000000
#define PER_FETCH 0x40000000
#define PER_STORE 0x20000000

/* The events, and the first and last address of the storage area. */
struct hardware_per {
	uint64_t events, first, last;
};

uint64_t hardware_clock(void);
void hardware_set_comparator(uint64_t deadline);
int64_t hardware_cpu_timer(void);
void hardware_set_cpu_timer(int64_t value);

/* Sets or clears subclass masks in control register 0. */
void hardware_enable(uint64_t bits, bool enabled);

void hardware_set_per(const struct hardware_per *per);

bool hardware_has(unsigned int facility);

struct hardware_response {
	uint32_t cc;
	uint32_t status;
};

struct hardware_response hardware_signal(uint64_t cpu, uint64_t order,
					 uint64_t parameter);

/* Clears the TLBs of all CPUs. */
void hardware_purge(void);

/* This CPU's lowcore at that offset. */
void *hardware_lowcore(uint64_t offset);

#endif
