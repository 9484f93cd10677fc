/* riscv64's checks, and the parts of the specifications that they rest on. */
#include "lib/base/layout.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/riscv64/probe.h"

#define PRIV(section) "RISC-V Privileged ISA, " section
#define SBI(section) "RISC-V SBI, " section

#define CSR_MAP PRIV("CSR Address Mapping Conventions")
#define ECALL PRIV("Environment Call and Breakpoint")
#define SEPC PRIV("Supervisor Exception Program Counter (sepc)")
#define SIP PRIV("Supervisor Interrupt Registers (sip and sie)")
#define SV39 PRIV("Sv39, Addressing and Memory Protection")
#define SUM PRIV("Memory Privilege in sstatus Register")
#define STIMECMP PRIV("Sstc, Supervisor Timer (stimecmp) Register")
#define OVERFLOW PRIV("Sscofpmf, Count Overflow Control")
#define SCOUNTOVF \
	PRIV("Sscofpmf, Supervisor Count Overflow (scountovf) Register")
#define TRAP_STATE \
	PRIV("Machine Trap Delegation (medeleg and mideleg) Registers")
#define STVEC PRIV("Supervisor Trap Vector Base Address (stvec) Register")
#define SCOUNTEREN PRIV("Counter-Enable (scounteren) Register")
#define WFI PRIV("Wait for Interrupt")
#define SSCCFG PRIV("Smcdeleg and Ssccfg, Counter Delegation")
#define SSTVALA "RISC-V Profiles, RVA20S64, Sstvala"
#define ZICSR "RISC-V Unprivileged ISA, Zicsr, CSR Instructions"
#define ATOMIC "RISC-V Unprivileged ISA, A Extension for Atomic Instructions"
#define MISALIGNED "RISC-V Unprivileged ISA, Load and Store Instructions"
#define ENCODING SBI("Binary Encoding")
#define IPI SBI("IPI Extension, Send IPI")
#define RFENCE SBI("RFENCE Extension")
#define HART_START SBI("HSM Extension, Hart start and Hart get status")
#define HART_STOP SBI("HSM Extension, Hart stop")
#define HART_SUSPEND SBI("HSM Extension, Hart suspend")
#define SSE SBI("Supervisor Software Events Extension")
#define PMU_EVENTS SBI("PMU Extension, the types of events")
#define PMU_EVENT_INFO SBI("PMU Extension, Get PMU Event info")
#define PMU_SHARED SBI("PMU Extension, Set PMU snapshot shared memory")
#define ZICNTR "RISC-V Unprivileged ISA, Zicntr"
#define HSM SBI("Hart State Management Extension")
#define SET_TIMER SBI("Timer Extension, Set Timer")
#define PMU_ERRORS SBI("PMU Extension, the error tables of FIDs 1 to 5")
#define PMU_INFO SBI("PMU Extension, Get details of a counter")
#define PMU_CONFIG SBI("PMU Extension, Find and configure a matching counter")
#define PMU_STARTING SBI("PMU Extension, Start a set of counters")
#define PMU_STOPPING SBI("PMU Extension, Stop a set of counters")
#define PMU_READ SBI("PMU Extension, Read a firmware counter")

extern const uint8_t user_privileged[], user_illegal[], user_breakpoint[];
extern const uint8_t user_load_float[], user_store_float[], user_load_vector[],
	user_store_vector[];

static const struct fault_case privileged = {
	.code = user_privileged,
	.cause = CAUSE_ILLEGAL,
};
static const struct fault_case illegal = {
	.code = user_illegal,
	.cause = CAUSE_ILLEGAL,
};
static const struct fault_case breakpoint = {
	.code = user_breakpoint,
	.cause = CAUSE_BREAKPOINT,
};
static const struct fault_case load = {
	.code = user_load,
	.operand = USER_HOLE,
	.cause = CAUSE_LOAD_PAGE,
	.names_operand = true,
};
static const struct fault_case store = {
	.code = user_store,
	.operand = USER_HOLE,
	.cause = CAUSE_STORE_PAGE,
	.names_operand = true,
};
static const struct fault_case fetch = {
	.code = user_jump,
	.operand = USER_HOLE,
	.cause = CAUSE_FETCH_PAGE,
	.names_operand = true,
	.jumps = true,
};
static const struct fault_case read_only = {
	.code = user_store,
	.operand = USER_READ_ONLY,
	.cause = CAUSE_STORE_PAGE,
	.names_operand = true,
};
static const struct fault_case no_execute = {
	.code = user_jump,
	.operand = USER_DATA,
	.cause = CAUSE_FETCH_PAGE,
	.names_operand = true,
	.jumps = true,
};
static const struct fault_case supervisor = {
	.code = user_load,
	.operand = (uintptr_t)firmware_text,
	.cause = CAUSE_LOAD_PAGE,
	.names_operand = true,
};

static const struct register_bank floats = {
	user_load_float,
	user_store_float,
	"no D extension",
};
static const struct register_bank vectors = {
	user_load_vector,
	user_store_vector,
	"no V extension",
};

/* An event for each kind of counter. */
static const uint64_t hardware = PMU_HW_INSTRUCTIONS;
static const uint64_t firmware = PMU_FW_SET_TIMER;

const struct check check_table[] = {
	{ "cpu/start", check_cpu_start, NULL, HSM },
	{ "user/entry", check_user_entry, NULL, ECALL },
	{ "user/privilege", check_fault, &privileged, CSR_MAP },
	{ "trap/illegal", check_fault, &illegal, SEPC },
	{ "trap/breakpoint", check_fault, &breakpoint, ECALL },
	{ "trap/load", check_fault, &load, SEPC },
	{ "trap/store", check_fault, &store, SEPC },
	{ "trap/fetch", check_fault, &fetch, SEPC },
	{ "trap/state/illegal", check_trap_state, traps_illegal, TRAP_STATE },
	{ "trap/state/csr", check_trap_state, traps_counter_write, ZICSR },
	{ "trap/state/page", check_trap_state, traps_page, TRAP_STATE },
	{ "trap/state/access", check_trap_state, traps_access, TRAP_STATE },
	{ "trap/state/lr", check_trap_state, traps_reserve, ATOMIC },
	{ "trap/state/amo", check_trap_state, traps_atomic, ATOMIC },
	{ "trap/stval", check_stval, NULL, SSTVALA },
	{ "trap/vectored", check_vectored, NULL, STVEC },
	{ "trap/scounteren", check_scounteren, NULL, SCOUNTEREN },
	{ "trap/time", check_scounteren_time, NULL, SCOUNTEREN },
	{ "misaligned/loads", check_misaligned_loads, NULL, MISALIGNED },
	{ "misaligned/stores", check_misaligned_stores, NULL, MISALIGNED },
	{ "misaligned/fault", check_misaligned_fault, NULL, MISALIGNED },
	{ "sbi/registers", check_call_registers, NULL, ENCODING },
	{ "sbi/unknown", check_unknown_calls, NULL, ENCODING },
	{ "memory/read-only", check_fault, &read_only, SV39 },
	{ "memory/no-execute", check_fault, &no_execute, SV39 },
	{ "memory/supervisor", check_fault, &supervisor, SV39 },
	{ "memory/resume", check_resume, &load, SV39 },
	{ "memory/closed", check_closed_user_memory, NULL, SUM },
	{ "memory/copy", check_supervisor_read, NULL, SUM },
	{ "memory/fix-up", check_fix_up, &load, SUM },

	CHECK_TIMER("sstc", &alarm_sstc, ZICNTR, STIMECMP, SIP, WFI),
	CHECK_TIMER("sbi-timer", &alarm_sbi_timer, ZICNTR, SET_TIMER, SIP, WFI),
	{ "timer/stimecmp", check_stimecmp, NULL, STIMECMP },

	{ "pmu/discovery", check_discovery, NULL, PMU_INFO },
	{ "pmu/errors/counter", check_invalid_counter, NULL, PMU_ERRORS },
	{ "pmu/errors/event", check_unsupported_event, NULL, PMU_CONFIG },
	{ "pmu/errors/already", check_already, &hardware, PMU_ERRORS },
	{ "pmu/start", check_start, NULL, PMU_STARTING },
	{ "pmu/stop", check_stop, NULL, PMU_STOPPING },
	{ "pmu/initial-value", check_initial_value, NULL, PMU_STARTING },
	{ "pmu/two-counters", check_two_counters, NULL, PMU_STARTING },
	{ "pmu/firmware", check_firmware_counter, NULL, PMU_READ },
	{ "pmu/filter/user", check_user_filter, NULL, OVERFLOW },
	{ "pmu/filter/supervisor", check_supervisor_filter, NULL, OVERFLOW },
	{ "pmu/filter/machine", check_machine_filter, NULL, PMU_CONFIG },
	{ "pmu/filter/guest", check_guest_filter, NULL, PMU_CONFIG },
	{ "pmu/overflow/instructions", check_overflow, &alarm_instructions,
	  OVERFLOW },
	{ "pmu/overflow/cycles", check_overflow, &alarm_cycles, OVERFLOW },
	{ "pmu/scountovf", check_scountovf, NULL, SCOUNTOVF },
	{ "pmu/mask", check_mask, &alarm_instructions, SIP },
	{ "pmu/rearm", check_rearm, NULL, OVERFLOW },
	{ "pmu/lost-overflow", check_lost_overflow, NULL, OVERFLOW },
	{ "pmu/each/overflow", check_each_overflow, NULL, OVERFLOW },
	{ "pmu/sse", check_sse, &alarm_instructions, SSE },
	{ "pmu/delegation", check_delegation, &alarm_instructions, SSCCFG },
	{ "pmu/stopped-silent", check_stopped_silent, NULL, PMU_STOPPING },
	{ "pmu/from-zero", check_from_zero, NULL, OVERFLOW },
	{ "pmu/stale-deadline", check_stale_deadline, NULL, OVERFLOW },
	{ "pmu/shared-deadline", check_shared_deadline, NULL, OVERFLOW },
	{ "pmu/same-event", check_same_event, NULL, OVERFLOW },

	/* These write zeros, which some emulators take for overflows. */
	{ "pmu/width", check_width, NULL, PMU_INFO },
	{ "pmu/each/hw", check_each_counter, &hardware, PMU_CONFIG },
	{ "pmu/each/fw", check_each_counter, &firmware, PMU_CONFIG },
	{ "pmu/base/hw", check_base, &hardware, PMU_CONFIG },
	{ "pmu/base/fw", check_base, &firmware, PMU_CONFIG },
	{ "pmu/busy", check_busy, NULL, PMU_CONFIG },
	{ "pmu/outside", check_outside, NULL, PMU_CONFIG },
	{ "pmu/release", check_release, NULL, PMU_STOPPING },
	{ "pmu/continue", check_continue, NULL, PMU_STARTING },
	{ "pmu/sets", check_sets, NULL, PMU_STARTING },
	{ "pmu/flags/skip", check_skip_match, NULL, PMU_CONFIG },
	{ "pmu/flags/clear", check_clear_value, NULL, PMU_CONFIG },
	{ "pmu/flags/auto", check_auto_start, NULL, PMU_CONFIG },
	{ "pmu/flags/cache", check_cache_flags, NULL, PMU_CONFIG },
	{ "pmu/events/cache", check_cache_event, NULL, PMU_EVENTS },
	{ "pmu/events/raw", check_raw_event, NULL, PMU_EVENTS },
	{ "pmu/events/traps", check_trap_events, NULL, PMU_EVENTS },
	{ "pmu/info/hw", check_event_info, NULL, PMU_EVENT_INFO },
	{ "pmu/info/fw", check_firmware_event_info, NULL, PMU_EVENT_INFO },
	{ "pmu/snapshot", check_snapshot, NULL, PMU_SHARED },
	{ "pmu/errors/again", check_already, &firmware, PMU_ERRORS },
	{ "pmu/errors/set", check_already_in_set, NULL, PMU_ERRORS },
	{ "pmu/errors/last", check_last_counter, NULL, PMU_ERRORS },
	{ "pmu/errors/undefined", check_undefined_event, NULL, PMU_EVENTS },
	{ "pmu/errors/read", check_read_errors, NULL, PMU_READ },
	{ "pmu/errors/read-hi", check_read_hi_errors, NULL, PMU_READ },
	{ "pmu/errors/flags", check_reserved_flags, NULL, PMU_ERRORS },
	{ "pmu/errors/shmem", check_snapshot_errors, NULL, PMU_ERRORS },

	{ "registers/general", check_general_registers, NULL, SIP },
	{ "registers/float", check_register_bank, &floats, SIP },
	{ "registers/vector", check_register_bank, &vectors, SIP },

	{ "skid/sstc", check_skid, &alarm_sstc, STIMECMP },
	{ "skid/sbi-timer", check_skid, &alarm_sbi_timer, SET_TIMER },
	{ "skid/pmu-instructions", check_skid, &alarm_instructions, OVERFLOW },
	{ "skid/pmu-cycles", check_skid, &alarm_cycles, OVERFLOW },
	{ "chains/sstc", check_chains, &alarm_sstc, SEPC },
	{ "chains/sbi-timer", check_chains, &alarm_sbi_timer, SEPC },
	{ "chains/pmu-instructions", check_chains, &alarm_instructions, SEPC },
	{ "chains/pmu-cycles", check_chains, &alarm_cycles, SEPC },

	/* This one may change what instret counts. */
	{ "pmu/fixed", check_fixed_counters, NULL, PMU_CONFIG },

	{ "cpu/errors", check_hart_errors, NULL, HART_START },
	{ "cpu/suspend", check_suspend, &alarm_sbi_timer, HART_SUSPEND },
	{ "ipi/self", check_own_ipi, NULL, IPI },
	{ "ipi/errors", check_ipi_errors, NULL, ENCODING },
	{ "fence/self", check_own_fence, NULL, RFENCE },

	/* These come last, since the partner's naps would disturb the others. */
	{ "cpu/timer", check_own_timer, NULL, SET_TIMER },
	{ "cpu/restart", check_restart, NULL, HART_STOP },
	{ "cpu/clock", check_common_clock, NULL, ZICNTR },
	{ "ipi/other", check_other_ipi, NULL, IPI },
	{ "fence/other", check_other_fence, NULL, RFENCE },
	{ "pmu/events/harts", check_hart_events, NULL, PMU_EVENTS },
	{ "cpu/resume", check_resume_hart, NULL, HART_SUSPEND },
	{ "cpu/address", check_start_address, NULL, HART_START },
	{ NULL },
};
