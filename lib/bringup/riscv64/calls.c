/* What holds for every call of the SBI. */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/probe.h"
#include "lib/bringup/tap.h"

#define UNKNOWN_EXTENSION 0x07654321
#define UNKNOWN_FUNCTION 0x7654

#define A0 10
#define A1 11
#define A6 16
#define A7 17

static const char *error_name(int64_t error)
{
	static const char *const names[] = {
		"SUCCESS",	     "FAILED",		"NOT_SUPPORTED",
		"INVALID_PARAM",     "DENIED",		"INVALID_ADDRESS",
		"ALREADY_AVAILABLE", "ALREADY_STARTED", "ALREADY_STOPPED",
		"NO_SHMEM",
	};

	return -(uint64_t)error < COUNT_OF(names) ? names[-error] : "error";
}

bool call_returns(const char *call, int64_t expected, int64_t seen)
{
	char text[100];

	if (seen == expected)
		return true;
	tap_format(text, sizeof(text), "%s from %s", error_name(expected),
		   call);
	return check_fail(text, "%s (%ld)", error_name(seen), seen);
}

bool call_need(uint64_t extension, const char *name)
{
	return hardware_call(SBI_EXT_BASE, SBI_BASE_PROBE_EXTENSION, extension)
		       .value ||
	       check_skip("no %s extension", name);
}

bool call_need_version(uint64_t major)
{
	return machine_facts.sbi_major >= major ||
	       check_skip("before SBI %lu.0", major);
}

void check_unknown_calls(const void *subject)
{
	static const uint64_t extensions[] = {
		UNKNOWN_EXTENSION, SBI_EXT_BASE, SBI_EXT_TIME, SBI_EXT_IPI,
		SBI_EXT_RFENCE,	   SBI_EXT_HSM,	 SBI_EXT_PMU,
	};

	(void)subject;
	check_equal("from the probe of an unknown extension,", 0,
		    hardware_call(SBI_EXT_BASE, SBI_BASE_PROBE_EXTENSION,
				  UNKNOWN_EXTENSION)
			    .value);
	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		if (!call_returns("an unknown function", SBI_ERR_NOT_SUPPORTED,
				  hardware_call(extensions[i], UNKNOWN_FUNCTION,
						0)
					  .error)) {
			check_note("of extension 0x%lx", extensions[i]);
			return;
		}
}

/* A call changes only a0 and a1, and returns to the next instruction. */
void check_call_registers(const void *subject)
{
	struct fwalk_regs before;
	struct context context;

	(void)subject;
	context_init(&context, (uintptr_t)probe_ecall, 0);
	context.status = SSTATUS_SPP;
	for (uint64_t n = 1; n < CPU_GENERAL_REGISTERS; n++)
		context.regs.reg[n] = mix_bits(n);
	context.regs.reg[A7] = SBI_EXT_BASE;
	context.regs.reg[A6] = SBI_BASE_GET_SPEC_VERSION;
	before = context.regs;
	before.reg[PROBE_COUNT] += PROBE_COMPLETE;
	context_run(&context);
	call_succeeds("get_spec_version", (int64_t)context.regs.reg[A0]);
	for (uint64_t n = 1; n < CPU_GENERAL_REGISTERS; n++)
		if (n != A0 && n != A1 && context.regs.reg[n] != before.reg[n])
			check_fail("every register but a0 and a1 preserved",
				   "x%lu at 0x%lx, for 0x%lx", n,
				   context.regs.reg[n], before.reg[n]);
}

/* With Sstc, the SBI's timer is the same register, so its deadline can be read. */
void check_stimecmp(const void *subject)
{
	static const uint64_t deadlines[] = { 0x0123456789abcdef,
					      0x0edcba9876543210, TIME_NEVER };

	(void)subject;
	/* If the device tree promises Sstc, the trap below is a failure. */
	if ((!machine_facts.lists_sstc && !alarm_open(&alarm_sstc)) ||
	    !alarm_open(&alarm_sbi_timer))
		return;
	for (size_t i = 0; i < COUNT_OF(deadlines); i++) {
		call_succeeds("set_timer",
			      hardware_call(SBI_EXT_TIME, TIME_SET_TIMER,
					    deadlines[i])
				      .error);
		check_equal("after set_timer, stimecmp", deadlines[i],
			    csr_read(0x14d));
	}
	check_note("with Sstc, the SBI's machine timer is never used");
}
