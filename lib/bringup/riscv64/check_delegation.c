/*
 * Counter delegation (Ssccfg): the supervisor sets, starts and stops a counter by
 * itself. Only the event comes from the SBI, since its code is the platform's.
 */
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define SISELECT_COUNTERS 0x40
#define HPMEVENT_OF (UINT64_C(1) << 63)

static void start_at(const struct counter *counter, int64_t value)
{
	uint64_t number = counter->csr - CSR_CYCLE;

	csr_write(0x150, SISELECT_COUNTERS + number); /* siselect */
	/* sireg2: the event selector. QEMU 10.0 takes only whole writes of it. */
	csr_write(0x152, csr_read(0x152) & ~HPMEVENT_OF);
	hardware_inhibit(UINT64_C(1) << number, false);
	csr_write(0x151, counter_bits(counter, value)); /* sireg: the count */
}

/* If the device tree promises it, a trap is a failure: the SBI must delegate. */
void check_delegation(const void *subject)
{
	const struct alarm *alarm = subject;
	const struct counter *counter = &counter_of_alarm;

	if (!machine_facts.lists_ssccfg) {
		check_skip("no Ssccfg");
		return;
	}
	if (!alarm_open(alarm))
		return;
	start_at(counter, counter_far(counter));
	if (counter_is(counter, true, "clearing scountinhibit") &&
	    counter_is_near(counter, counter_far(counter),
			    "a write of sireg")) {
		start_at(counter, -(int64_t)alarm->state->period);
		for (uint64_t gone = 0; gone < alarm_patience(alarm) &&
					!counter_overflowed(counter);
		     gone += pace.period)
			user_spin_for(pace.period);
		check_equal("after the wrap, OF in sireg2", HPMEVENT_OF,
			    csr_read(0x152) & HPMEVENT_OF);
	}
	hardware_inhibit(UINT64_C(1) << (counter->csr - CSR_CYCLE), true);
	counter_is(counter, false, "setting scountinhibit");
}
