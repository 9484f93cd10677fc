/* riscv64's own alarms and checks. */
#ifndef CHECKS_H
#define CHECKS_H

#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"
#include "lib/bringup/riscv64/calls.h"

extern const struct alarm alarm_sstc, alarm_sbi_timer;
extern const struct alarm alarm_instructions, alarm_cycles;

/* What the SBI and the device tree say. */
extern struct machine_facts {
	uint64_t sbi_major; /* of the specification */
	bool has_pmu_node; /* one that is compatible with "riscv,pmu" */
	bool lists_sstc, lists_ssccfg; /* for the boot hart */
	bool has_sbi_memory;
	uint64_t sbi_memory; /* a page that the SBI keeps for itself */
} machine_facts;

/* In start.S. */
void machine_entry(void);

/*
 * On the hart that was started last: suspends it, so that it resumes as it started.
 * Returns only with an error.
 */
int64_t machine_suspend(void);

/*
 * Whether the partner must be the one that sends a remote fence. The sender spins
 * until the other has answered, and under -icount QEMU 7.2 never leaves a spinning
 * hart for one with a higher number.
 */
bool machine_partner_sends(void);

/* Undoes what check_sse() has set up. */
void sse_reset(void);

/* A check's note, if the hart has done without the firmware's trap handler. */
#define NO_FIRMWARE "the firmware is never involved"

/* The subjects of check_trap_state(). */
struct trap_case {
	const uint8_t *code; /* a probe's; NULL after the last */
	uint32_t causes; /* a set, of which any will do */
	uint64_t address;
	bool user_only;
	bool may_complete;
};

extern const struct trap_case traps_illegal[], traps_counter_write[],
	traps_page[], traps_access[], traps_reserve[], traps_atomic[];

/* Whether `function` runs without a trap. */
bool machine_runs_safely(void (*function)(void *));

void check_closed_user_memory(const void *subject);

/* calls.c */
void check_unknown_calls(const void *subject);
void check_call_registers(const void *subject);
void check_stimecmp(const void *subject);

/* check_traps.c */
void check_trap_state(const void *subject);
void check_stval(const void *subject);
void check_vectored(const void *subject);
void check_scounteren(const void *subject);
void check_scounteren_time(const void *subject);

/* check_misaligned.c */
void check_misaligned_loads(const void *subject);
void check_misaligned_stores(const void *subject);
void check_misaligned_fault(const void *subject);

/* check_pmu_errors.c */
void check_discovery(const void *subject);
void check_width(const void *subject);
void check_invalid_counter(const void *subject);
void check_last_counter(const void *subject);
void check_read_errors(const void *subject);
void check_read_hi_errors(const void *subject);
void check_unsupported_event(const void *subject);
void check_undefined_event(const void *subject);
void check_reserved_flags(const void *subject);
void check_already(const void *subject);
void check_already_in_set(const void *subject);

/* check_pmu.c */
void check_start(const void *subject);
void check_stop(const void *subject);
void check_initial_value(const void *subject);
void check_continue(const void *subject);
void check_two_counters(const void *subject);
void check_sets(const void *subject);
void check_firmware_counter(const void *subject);
void check_fixed_counters(const void *subject);

/* check_matching.c */
void check_each_counter(const void *subject);
void check_base(const void *subject);
void check_busy(const void *subject);
void check_outside(const void *subject);
void check_release(const void *subject);
void check_skip_match(const void *subject);
void check_clear_value(const void *subject);
void check_auto_start(const void *subject);
void check_cache_flags(const void *subject);

/* check_filter.c */
void check_user_filter(const void *subject);
void check_supervisor_filter(const void *subject);
void check_machine_filter(const void *subject);
void check_guest_filter(const void *subject);

/* check_events.c */
void check_cache_event(const void *subject);
void check_raw_event(const void *subject);
void check_trap_events(const void *subject);
void check_hart_events(const void *subject);
void check_event_info(const void *subject);
void check_firmware_event_info(const void *subject);

/* check_snapshot.c */
void check_snapshot_errors(const void *subject);
void check_snapshot(const void *subject);

/* check_overflow.c */
void check_overflow(const void *subject);
void check_scountovf(const void *subject);
void check_each_overflow(const void *subject);
void check_rearm(const void *subject);
void check_lost_overflow(const void *subject);
void check_stopped_silent(const void *subject);
void check_from_zero(const void *subject);
void check_stale_deadline(const void *subject);
void check_shared_deadline(const void *subject);
void check_same_event(const void *subject);

/* check_sse.c */
void check_sse(const void *subject);

/* check_delegation.c */
void check_delegation(const void *subject);

/* check_harts.c */
void check_hart_errors(const void *subject);
void check_start_address(const void *subject);
void check_suspend(const void *subject);
void check_own_ipi(const void *subject);
void check_other_ipi(const void *subject);
void check_ipi_errors(const void *subject);
void check_resume_hart(const void *subject);

/* check_fences.c */
void check_own_fence(const void *subject);
void check_other_fence(const void *subject);

#endif
