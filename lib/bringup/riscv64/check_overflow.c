/* Counters that wrap, and their interrupt: the Sscofpmf extension. */
#include "lib/base/bytes.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define OVERFLOW_BIT IRQ_BIT(IRQ_OVERFLOW)

/* A prime, so that the wrap comes to fall on every instruction of a short loop. */
#define SWEEP_STRIDE UINT64_C(37)

/* A deadline that passes before the restart cannot be seen, so try later ones. */
#define STEADY_ATTEMPTS 2
#define UNSTEADY_ATTEMPTS 8
#define LONGEST_PERIODS 64

static const struct alarm *const alarm = &alarm_instructions;
static const struct counter *const counter = &counter_of_alarm;

void check_overflow(const void *subject)
{
	const struct alarm *event = subject;

	if (!alarm_open(event))
		return;
	if (!alarm_try(event))
		check_fail("an interrupt when the counter wraps",
			   "none; counter %ld, OF %lu, sie 0x%lx, sip 0x%lx",
			   counter_read(counter),
			   (uint64_t)counter_overflowed(counter),
			   hardware_enabled(), hardware_pending());
	else if (check_equal("interrupt cause", IRQ_OVERFLOW,
			     machine_interrupt_cause()) &&
		 counter_read(counter) < 0)
		check_fail("no interrupt before the counter wraps",
			   "one at %ld", counter_read(counter));
}

void check_scountovf(const void *subject)
{
	(void)subject;
	if (!alarm_open_working(alarm))
		return;
	counter_start(counter, counter_far(counter));
	if (!check_equal("OF before the wrap", 0, counter_overflowed(counter)))
		return;
	alarm_start(alarm);
	if (!alarm_wait(alarm) ||
	    !check_equal("OF after the wrap", 1, counter_overflowed(counter)))
		return;
	counter_acknowledge(counter);
	counter_start(counter, counter_far(counter));
	check_equal("OF after a restart", 0, counter_overflowed(counter));
}

/* Each counter has an OF bit of its own, and the SBI must clear the right one. */
void check_each_overflow(const void *subject)
{
	(void)subject;
	if (!alarm_open_working(alarm))
		return;
	counter_each(index, counter_to_try(PMU_HW_INSTRUCTIONS))
	{
		counter_release();
		counter_of_alarm = counter_at(index, PMU_HW_INSTRUCTIONS);
		if (!counter_try(counter))
			continue;
		alarm_start(alarm);
		if (!alarm_arrives(alarm) || !counter_overflowed(counter)) {
			check_fail("an interrupt and OF from every counter",
				   "not both from counter %lu", index);
			return;
		}
	}
}

/* Catches a counter that interrupts only once. */
void check_rearm(const void *subject)
{
	(void)subject;
	if (!alarm_open_working(alarm))
		return;
	for (unsigned int i = 0; i < 2 * pace.repeats; i++) {
		alarm_start(alarm);
		if (!alarm_arrives(alarm)) {
			check_fail("an interrupt after every restart",
				   "only %lu", (uint64_t)i);
			return;
		}
		if (counter_read(counter) < 0) {
			check_fail("a wrap for every interrupt",
				   "the counter at %ld", counter_read(counter));
			return;
		}
	}
}

/*
 * Clearing another bit of sip reads and writes the whole register. A core that
 * does that in two steps loses an overflow that falls between them.
 */
void check_lost_overflow(const void *subject)
{
	(void)subject;
	if (!alarm_open_working(alarm))
		return;
	for (unsigned int i = 0; i < 2 * pace.repeats; i++) {
		uint64_t preload = alarm->state->period + SWEEP_STRIDE * i;

		counter_acknowledge(counter);
		alarm->arm((int64_t)preload);
		for (uint64_t lap = 0;
		     lap < pace.period && !counter_overflowed(counter); lap++)
			hardware_clear_pending(IRQ_BIT(IRQ_SOFTWARE));
		alarm->await(alarm);
		if (!(hardware_pending() & OVERFLOW_BIT)) {
			check_fail("LCOFIP set whenever OF is",
				   "OF %lu and sip 0x%lx, from a start at -%lu",
				   (uint64_t)counter_overflowed(counter),
				   hardware_pending(), preload);
			return;
		}
	}
}

/*
 * Starts the counter near its wrap, and stops it short. Returns the laps that it
 * would have needed, or 0 if it wrapped all the same.
 */
static uint64_t stop_short(uint64_t counts)
{
	for (int i = 0; i < ALARM_ATTEMPTS; i++, counts *= ALARM_BACK_OFF) {
		counter_acknowledge(counter);
		counter_start(counter, -(int64_t)counts);
		counter_stop(counter);
		if (!counter_overflowed(counter))
			return counts;
	}
	check_skip("it always wrapped before it could be stopped");
	return 0;
}

/* An emulator may still hold the old deadline. Replace it, and let that pass. */
static void use_up_deadline(void)
{
	alarm->enable(false);
	counter_acknowledge(counter);
	alarm->arm((int64_t)alarm->state->period);
	alarm->await(alarm);
}

static bool is_silent_for(uint64_t laps, const char *expected)
{
	alarm->enable(true);
	return !alarm_comes(alarm, 2 * laps) ||
	       check_fail(expected, "an interrupt, with the counter at %ld",
			  counter_read(counter));
}

void check_stopped_silent(const void *subject)
{
	struct counter other;
	uint64_t laps;

	(void)subject;
	if (!alarm_open_working(alarm) ||
	    !(laps = stop_short(alarm->state->period)))
		return;
	/* Configuring a counter must not start it, nor its neighbour. */
	counter_take(&other, PMU_HW_CPU_CYCLES, 0);
	is_silent_for(laps, "silence from stopped counters");
	use_up_deadline();
}

void check_from_zero(const void *subject)
{
	(void)subject;
	if (!alarm_open_working(alarm))
		return;
	counter_start(counter, 0);
	is_silent_for(pace.period, "silence from a counter that starts at 0");
}

void check_stale_deadline(const void *subject)
{
	uint64_t laps = alarm->state->period;

	(void)subject;
	if (!alarm_open_working(alarm))
		return;
	for (int i = pace.steady ? STEADY_ATTEMPTS : UNSTEADY_ATTEMPTS; i;
	     i--) {
		if (!(laps = stop_short(laps)))
			return;
		counter_start(counter, counter_far(counter));
		if (!is_silent_for(laps,
				   "silence after a restart far from the wrap"))
			return;
		laps = smaller(laps * ALARM_BACK_OFF,
			       LONGEST_PERIODS * alarm->state->period);
	}
}

void check_shared_deadline(const void *subject)
{
	struct counter other;

	(void)subject;
	if (!alarm_open_working(alarm) ||
	    !counter_need(&other, PMU_HW_CPU_CYCLES, 0))
		return;
	counter_start(&other, counter_far(&other));
	alarm_start(alarm);
	if (!alarm_wait(alarm))
		return;
	if (counter_overflowed(&other))
		check_fail("OF only for the counter that wrapped",
			   "also for another, at %ld", counter_read(&other));
}

void check_same_event(const void *subject)
{
	struct counter second;

	(void)subject;
	if (!alarm_open_working(alarm) ||
	    !counter_need(&second, PMU_HW_INSTRUCTIONS, 0))
		return;
	counter_start(counter, counter_far(counter));
	counter_start(&second, -(int64_t)alarm->state->period);
	alarm->enable(true);
	if (!alarm_arrives(alarm) || !counter_overflowed(&second))
		check_fail("an overflow of a second counter on one event",
			   "none, with that counter at %ld",
			   counter_read(&second));
}
