/*
 * Overflow as a supervisor software event (SSE). The SBI delivers it even while
 * interrupts are masked, so a profiler can sample all of the kernel.
 */
#include "lib/base/bytes.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/riscv64/probe.h"

enum {
	SSE_REGISTER = 2,
	SSE_UNREGISTER,
	SSE_ENABLE,
	SSE_DISABLE,
	SSE_HART_UNMASK = 8,
	SSE_HART_MASK,
};

#define EVENT_PMU_OVERFLOW 0x10000
#define SPIN_PERIODS 4

#define sse_call(...) hardware_call(SBI_EXT_SSE, __VA_ARGS__)

void sse_entry(void);

/* sse.S knows this layout. */
static volatile struct sample {
	uint64_t counter;
	uint64_t count, hart, pc, sstatus;
	uint64_t saved[4];
} sample;

static bool registered;

void sse_reset(void)
{
	if (!registered)
		return;
	registered = false;
	sse_call(SSE_HART_MASK, 0);
	sse_call(SSE_DISABLE, EVENT_PMU_OVERFLOW);
	sse_call(SSE_UNREGISTER, EVENT_PMU_OVERFLOW);
}

static bool opens(void)
{
	int64_t error = sse_call(SSE_REGISTER, EVENT_PMU_OVERFLOW,
				 (uintptr_t)sse_entry, (uintptr_t)&sample)
				.error;

	if (error == SBI_ERR_NOT_SUPPORTED)
		return check_skip("no overflow event");
	registered = call_succeeds("sse_register", error);
	return registered &&
	       call_succeeds("sse_enable",
			     sse_call(SSE_ENABLE, EVENT_PMU_OVERFLOW).error) &&
	       call_succeeds("sse_hart_unmask",
			     sse_call(SSE_HART_UNMASK, 0).error);
}

/* The event must leave the loop's registers as they were. */
static bool spins_unharmed(uint64_t laps)
{
	struct context context;

	user_start(&context, user_spin, laps);
	for (uint64_t n = CPU_ARGUMENT + 1; n < CPU_GENERAL_REGISTERS; n++)
		context.regs.reg[n] = n;
	if (!user_expect(&context, context_run(&context), TRAP_SYSCALL))
		return false;
	for (uint64_t n = CPU_ARGUMENT + 1; n < CPU_GENERAL_REGISTERS; n++)
		if (context.regs.reg[n] != n)
			return check_fail("registers that survive the event",
					  "x%lu at 0x%lx", n,
					  context.regs.reg[n]);
	return true;
}

static bool takes_sample(const struct alarm *alarm, bool supervisor)
{
	uint64_t laps = SPIN_PERIODS * pace.period;
	bool in_user_code;

	sample.count = 0;
	alarm->arm((int64_t)laps);
	for (uint64_t gone = 0; gone < alarm_patience(alarm) && !sample.count;
	     gone += laps)
		if (supervisor)
			counter_spin_in_supervisor(laps);
		else if (!spins_unharmed(laps))
			return false;
	in_user_code = sample.pc - USER_CODE < MMU_PAGE;
	/* In real time, the overflow may fall between two loops. */
	return check_equal("for one overflow, a count of events", 1,
			   sample.count) &&
	       check_equal("in a6, the hart's id", partner.own_id,
			   sample.hart) &&
	       check_equal("for that sepc, sstatus.SPP", !in_user_code,
			   !!(sample.sstatus & SSTATUS_SPP)) &&
	       (!pace.steady || in_user_code != supervisor ||
		check_fail("sepc in the interrupted loop", "0x%lx", sample.pc));
}

void check_sse(const void *subject)
{
	const struct alarm *alarm = subject;

	if (!call_need(SBI_EXT_SSE, "SSE") || !alarm_open(alarm))
		return;
	sample.counter = counter_of_alarm.index;
	if (!opens())
		return;
	for (unsigned int i = 0; i < pace.repeats; i++)
		if (!takes_sample(alarm, i % 2))
			return;
}
