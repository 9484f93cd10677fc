/* s390x's own alarms and checks. */
#ifndef CHECKS_H
#define CHECKS_H

#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"
#include "lib/bringup/s390x/hardware.h"

extern const struct alarm alarm_cpu_timer, alarm_comparator;

/* Gives an order, again while that CPU is busy. */
struct hardware_response machine_order(uint64_t cpu, uint64_t order,
				       uint64_t parameter);

/* The same, and the check fails for another response. */
bool machine_responds(uint64_t cpu, uint64_t order, uint64_t parameter,
		      uint32_t cc, uint32_t status);
bool machine_accepts(uint64_t cpu, uint64_t order, uint64_t parameter);

/* check_signal.c */
void check_sense(const void *subject);
void check_bad_orders(const void *subject);
void check_external_call(const void *subject);
void check_emergency_signal(const void *subject);
void check_stop_and_start(const void *subject);
void check_store_status(const void *subject);
void check_purge(const void *subject);

/* alarms.c */
void check_negative(const void *subject);

/* check_per.c */
void check_per_fetch(const void *subject);
void check_per_store(const void *subject);
void check_per_branch(const void *subject);
void check_per_stepped_branch(const void *subject);
void check_per_condition_code(const void *subject);

/* check_measurement.c */
void check_counter_facility(const void *subject);
void check_sampling_facility(const void *subject);

#endif
