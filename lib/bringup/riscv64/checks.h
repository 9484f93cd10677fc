/* riscv64's own alarms and checks. */
#ifndef CHECKS_H
#define CHECKS_H

#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"

extern const struct alarm alarm_sstc, alarm_sbi_timer;
extern const struct alarm alarm_instructions, alarm_cycles;

/* Whether the device tree has a node that is compatible with "riscv,pmu". */
extern bool machine_has_pmu_node;

/* Whether this SBI is known to start a hart at the boot entry now and then. */
extern bool machine_has_start_race;

/* Whether `function` runs without a trap. */
bool machine_runs_safely(void (*function)(void *));

void check_closed_user_memory(const void *subject);

/* check_pmu.c: the SBI's calls, and counting. */
void check_discovery(const void *subject);
void check_invalid_counter(const void *subject);
void check_unsupported_event(const void *subject);
void check_already(const void *subject);
void check_start(const void *subject);
void check_stop(const void *subject);
void check_initial_value(const void *subject);
void check_two_counters(const void *subject);
void check_firmware_counter(const void *subject);
void check_user_filter(const void *subject);
void check_supervisor_filter(const void *subject);

/* check_overflow.c */
void check_overflow(const void *subject);
void check_scountovf(const void *subject);
void check_rearm(const void *subject);
void check_lost_overflow(const void *subject);
void check_stopped_silent(const void *subject);
void check_from_zero(const void *subject);
void check_stale_deadline(const void *subject);
void check_shared_deadline(const void *subject);
void check_same_event(const void *subject);

#endif
