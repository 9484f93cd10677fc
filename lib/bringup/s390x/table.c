/* s390x's checks, and the parts of the specifications that they rest on. */
#include "lib/base/layout.h"
#include "lib/bringup/s390x/checks.h"
#include "lib/bringup/user.h"

#define POP(section) "Principles of Operation, " section

#define SIGNALING POP("Control, CPU Signaling and Response")
#define ORDERS POP("Control, Signal-Processor Orders")
#define STATUS POP("Control, Status Bits")
#define PURGE POP("COMPARE AND SWAP AND PURGE")
#define WAIT POP("Control, Wait-State Bit")
#define BAD_FORM POP("Interruptions, Specification Exception")
#define BAD_TARGET POP("Interruptions, Execute Exception")
#define NO_EXECUTE POP("Storage, Instruction-Execution Protection")
#define SVC POP("Interruptions, Supervisor-Call Interruption")
#define PRIVILEGED POP("Interruptions, Privileged-Operation Exception")
#define ENDING POP("Program Execution, Types of Instruction Ending")
#define PROTECTION POP("Interruptions, Protection Exception")
#define DAT POP("Storage, Dynamic Address Translation")
#define MVCOS POP("MOVE WITH OPTIONAL SPECIFICATIONS")
#define ACTION POP("Interruptions, Interruption Action")
#define EXTERNAL POP("Interruptions, External Interruption")
#define TOD POP("Control, Time-of-Day Clock")
#define TIMER POP("Control, CPU Timer")
#define TIMER_REQUEST POP("External Interruption, CPU Timer")
#define COMPARATOR POP("External Interruption, Clock Comparator")
#define PER POP("Program-Event Recording, Identification of Cause")
#define MEASUREMENT \
	"The Load-Program-Parameter and the CPU-Measurement Facilities (SA23-2260)"

/* Program-interruption codes. */
#define OPERATION 0x01
#define PRIVILEGED_OPERATION 0x02
#define EXECUTE 0x03
#define PROTECTED 0x04
#define SPECIFICATION 0x06
#define DIVIDE 0x09
#define PAGE_TRANSLATION 0x11
#define REGION_THIRD_TRANSLATION 0x3b

extern const uint8_t user_privileged[], user_illegal[], user_divide[],
	user_odd_pair[], user_unaligned[], user_execute_self[];
extern const uint8_t user_load_float[], user_store_float[], user_load_access[],
	user_store_access[], user_load_vector[], user_store_vector[];

static const struct fault_case privileged = {
	.code = user_privileged,
	.operand = USER_DATA,
	.cause = PRIVILEGED_OPERATION,
};
static const struct fault_case illegal = {
	.code = user_illegal,
	.cause = OPERATION,
};
static const struct fault_case divide = {
	.code = user_divide,
	.cause = DIVIDE,
};
static const struct fault_case odd_pair = {
	.code = user_odd_pair,
	.operand = 1,
	.cause = SPECIFICATION,
};
static const struct fault_case unaligned = {
	.code = user_unaligned,
	.operand = USER_DATA + 4,
	.cause = SPECIFICATION,
};
static const struct fault_case execute_self = {
	.code = user_execute_self,
	.cause = EXECUTE,
};
static const struct fault_case load = {
	.code = user_load,
	.operand = USER_HOLE,
	.cause = PAGE_TRANSLATION,
	.names_operand = true,
};
static const struct fault_case store = {
	.code = user_store,
	.operand = USER_HOLE,
	.cause = PAGE_TRANSLATION,
	.names_operand = true,
};
static const struct fault_case fetch = {
	.code = user_jump,
	.operand = USER_HOLE,
	.cause = PAGE_TRANSLATION,
	.names_operand = true,
	.jumps = true,
};
static const struct fault_case read_only = {
	.code = user_store,
	.operand = USER_READ_ONLY,
	.cause = PROTECTED,
	.names_operand = true,
};
static const struct fault_case no_execute = {
	.code = user_jump,
	.operand = USER_DATA,
	.cause = PROTECTED,
	.names_operand = true,
	.jumps = true,
};
static const struct fault_case supervisor = {
	.code = user_load,
	.operand = (uintptr_t)firmware_text,
	.cause = REGION_THIRD_TRANSLATION,
};

static const struct register_bank floats = {
	user_load_float,
	user_store_float,
	"no floating-point registers",
};
static const struct register_bank access = {
	user_load_access,
	user_store_access,
	"no access registers",
};
static const struct register_bank vectors = {
	user_load_vector,
	user_store_vector,
	"no vector facility",
};

static void check_no_execute(const void *subject)
{
	if (hardware_has(FACILITY_NO_EXECUTE))
		check_fault(subject);
	else
		check_skip("no instruction-execution protection");
}

const struct check check_table[] = {
	{ "cpu/start", check_cpu_start, NULL, SIGNALING },
	{ "user/entry", check_user_entry, NULL, SVC },
	{ "user/privilege", check_fault, &privileged, PRIVILEGED },
	{ "trap/illegal", check_fault, &illegal, ENDING },
	{ "trap/divide", check_fault, &divide, ENDING },
	{ "trap/odd-register", check_fault, &odd_pair, BAD_FORM },
	{ "trap/unaligned", check_fault, &unaligned, BAD_FORM },
	{ "trap/execute", check_fault, &execute_self, BAD_TARGET },
	{ "trap/load", check_fault, &load, ENDING },
	{ "trap/store", check_fault, &store, ENDING },
	{ "trap/fetch", check_fault, &fetch, ENDING },
	{ "memory/read-only", check_fault, &read_only, PROTECTION },
	{ "memory/no-execute", check_no_execute, &no_execute, NO_EXECUTE },
	{ "memory/supervisor", check_fault, &supervisor, DAT },
	{ "memory/resume", check_resume, &load, DAT },
	{ "memory/copy", check_supervisor_read, NULL, MVCOS },
	{ "memory/fix-up", check_fix_up, &load, MVCOS },

	CHECK_TIMER("comparator", &alarm_comparator, TOD, COMPARATOR, EXTERNAL,
		    WAIT),
	CHECK_TIMER("cpu-timer", &alarm_cpu_timer, TIMER, TIMER_REQUEST,
		    EXTERNAL, WAIT),
	{ "timer/cpu-timer/negative", check_negative, &alarm_cpu_timer, TIMER },

	{ "per/fetch", check_per_fetch, NULL, PER },
	{ "per/store", check_per_store, NULL, PER },
	{ "per/branch", check_per_branch, NULL, PER },
	{ "per/stepped-branch", check_per_stepped_branch, NULL, PER },
	{ "per/condition-code", check_per_condition_code, NULL, PER },

	{ "measurement/counters", check_counter_facility, NULL, MEASUREMENT },
	{ "measurement/sampling", check_sampling_facility, NULL, MEASUREMENT },

	{ "registers/general", check_general_registers, NULL, ACTION },
	{ "registers/float", check_register_bank, &floats, ACTION },
	{ "registers/access", check_register_bank, &access, ACTION },
	{ "registers/vector", check_register_bank, &vectors, ACTION },

	{ "skid/cpu-timer", check_skid, &alarm_cpu_timer, TIMER_REQUEST },
	{ "skid/comparator", check_skid, &alarm_comparator, COMPARATOR },
	{ "chains/cpu-timer", check_chains, &alarm_cpu_timer, ACTION },
	{ "chains/comparator", check_chains, &alarm_comparator, ACTION },

	/* These come last, since the partner's naps would disturb the others. */
	{ "cpu/timer", check_own_timer, NULL, TIMER },
	{ "cpu/restart", check_restart, NULL, ORDERS },
	{ "cpu/clock", check_common_clock, NULL, TOD },
	{ "sigp/sense", check_sense, NULL, STATUS },
	{ "sigp/errors", check_bad_orders, NULL, STATUS },
	{ "sigp/external-call", check_external_call, NULL, ORDERS },
	{ "sigp/emergency", check_emergency_signal, NULL, ORDERS },
	{ "sigp/stop", check_stop_and_start, NULL, ORDERS },
	{ "sigp/store-status", check_store_status, NULL, ORDERS },
	{ "fence/other", check_purge, NULL, PURGE },
	{ NULL },
};
