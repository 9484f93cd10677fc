/* Faults in riscv64's traps, timers, counters and SBI. */
#include "tests/bringup/faults.h"

#include "lib/base/layout.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/probe.h"
#include "tests/bringup/riscv64/pmu.h"

#define SBI_ERR_FAILED (-1)
#define MILLISECOND 10000
#define T1 6

WRAP(hardware_sbi);
WRAP(hardware_counter);
WRAP(hardware_scountovf);
WRAP(hardware_set_stimecmp);
WRAP(hardware_enable);
WRAP(hardware_clear_pending);
WRAP(hardware_permit_user_memory);

extern const uint8_t user_privileged[], user_load_float[], user_load_vector[];

/* S-mode cannot run a user page, so do for the user what it may not. */
void fault_before_entry(struct context *context)
{
	uint64_t pc = context->regs.pc;

	if (fault("no-privilege") &&
	    (pc == user_address(user_privileged) ||
	     (pc == user_address(user_load) &&
	      *user_argument(context, 0) == (uintptr_t)firmware_text)))
		context->regs.pc += UINT64_C(2) * FAULT_OFFSET;
	if (fault("counters-open"))
		csr_write(scounteren, UINT32_MAX);
	if (fault("address-rounded") &&
	    *user_argument(context, 0) - USER_DATA < MMU_PAGE)
		*user_argument(context, 0) &= ~UINT64_C(1);
}

/* A probe's vector has left sstatus in t1. */
void fault_after_exception(struct context *context)
{
	if (fault("no-spp"))
		context->regs.reg[T1] &= ~(uint64_t)SSTATUS_SPP;
	if (fault("call-clobbers") &&
	    context->regs.pc - (uintptr_t)probe_ecall < 16)
		context->regs.reg[T1] = 0;
	if (fault("no-stval"))
		context->address = 0;
}

void fault_after_interrupt(void)
{
	if (fault("clobber-float"))
		fault_clobber(user_load_float);
	if (fault("clobber-vector"))
		fault_clobber(user_load_vector);
}

#define SLOWNESS 305 /* from 10 MHz to 32 kHz */

/* Changes a deadline. Returns false if it is not to be set at all. */
static bool spoil_deadline(uint64_t *deadline)
{
	int64_t ahead =
		(int64_t)(*deadline - __real_hardware_counter(CSR_TIME));

	if (*deadline == TIME_NEVER)
		return !fault("timer-no-cancel");
	if (fault("slow-clock"))
		*deadline *= SLOWNESS;
	if (fault("slow-arming"))
		*deadline -= (uint64_t)ahead;
	if (fault("timer-cut"))
		*deadline = (uint32_t)*deadline;
	if (fault("timer-late"))
		*deadline += MILLISECOND;
	if (fault("timer-early"))
		*deadline -= (uint64_t)(ahead * 3 / 4);
	if (fault("timer-dead") || (fault("timer-on-equal") && ahead < 0) ||
	    fault_loses())
		*deadline = TIME_NEVER;
	return true;
}

void __wrap_hardware_set_stimecmp(uint64_t deadline)
{
	if (spoil_deadline(&deadline))
		__real_hardware_set_stimecmp(deadline);
}

uint64_t __wrap_hardware_counter(uint64_t csr)
{
	static uint64_t readings;
	uint64_t value = __real_hardware_counter(csr);

	if (csr >= CSR_HPMCOUNTER3 && fault("counter-traps"))
		__builtin_trap();
	if (csr == CSR_TIME && fault("clock-jitters") && ++readings % 16 == 0)
		return value - 1000;
	if (csr == CSR_TIME && fault("slow-clock"))
		return value / SLOWNESS;
	if (csr == CSR_TIME && fault_on_other_cpu("clock-skewed"))
		return value + MILLISECOND / 10;
	return value;
}

uint64_t __wrap_hardware_scountovf(void)
{
	uint64_t bits = __real_hardware_scountovf();

	if (fault("scountovf-shifted"))
		return bits >> 3;
	for (uint64_t i = 3; fault("mended") && i < 32; i++)
		if (bits >> i & 1 &&
		    (int64_t)__real_hardware_counter(CSR_CYCLE + i) < FAR_AWAY)
			bits &= ~(UINT64_C(1) << i);
	return bits;
}

void __wrap_hardware_enable(uint64_t bits, bool enabled)
{
	if (fault("overflow-dead"))
		enabled = enabled && bits != OVERFLOW_BIT;
	/* Only the mask for everything, between checks, still works. */
	if (fault("unmaskable") && bits != UINT64_MAX)
		enabled = true;
	__real_hardware_enable(bits, enabled);
}

void __wrap_hardware_clear_pending(uint64_t bits)
{
	uint64_t pending = hardware_pending();

	/* A slow read-modify-write of the whole register. */
	if (fault("sip-race")) {
		for (volatile int i = 0; i < 100; i++)
			;
		csr_write(sip, pending & ~bits);
	} else {
		__real_hardware_clear_pending(bits);
	}
}

void __wrap_hardware_permit_user_memory(bool permitted)
{
	__real_hardware_permit_user_memory(
		fault("sum-stuck-on") ||
		(permitted && !fault("sum-stuck-off")));
}

static struct sbi_result faulty_call(uint64_t extension, uint64_t function,
				     struct sbi_arguments call)
{
	bool starts = extension == SBI_EXT_HSM && function == HSM_HART_START;

	if (extension == SBI_EXT_PMU)
		return faulty_pmu(function, call);
	if ((starts && call.a0 == 1 && fault("cpu-dead")) ||
	    (extension == SBI_EXT_IPI && fault("ipi-dead")) ||
	    (extension == SBI_EXT_RFENCE && fault("fence-dead")) ||
	    (extension == SBI_EXT_TIME && !spoil_deadline(&call.a0)))
		return (struct sbi_result){ 0 };
	if (starts && fault("cpu-astray")) {
		call.a1 = (uintptr_t)firmware_text;
		call.a2 = 0;
	}
	if (extension == SBI_EXT_TIME && fault("timer-set-twice"))
		__real_hardware_sbi(extension, function, &call);
	return __real_hardware_sbi(extension, function, &call);
}

struct sbi_result __wrap_hardware_sbi(uint64_t extension, uint64_t function,
				      const struct sbi_arguments *arguments)
{
	struct sbi_result result = faulty_call(extension, function, *arguments);

	if (result.error && fault("one-error-code") &&
	    !(extension == SBI_EXT_PMU && function == PMU_GET_INFO))
		result.error = SBI_ERR_FAILED;
	/* It claims all that is new, and every call of that succeeds. */
	if (fault("empty-promises")) {
		machine_facts.lists_ssccfg = true;
		result.value |= extension == SBI_EXT_BASE &&
				function == SBI_BASE_PROBE_EXTENSION;
		machine_facts.sbi_major = 3;
		if (result.error == SBI_ERR_NOT_SUPPORTED &&
		    (extension != SBI_EXT_PMU || function > PMU_FW_READ))
			result.error = SBI_SUCCESS;
	}
	return result;
}
