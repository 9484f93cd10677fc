/*
 * s390x's alarms. Both are judged by the TOD clock: the CPU timer runs at its
 * rate, or slower when a hypervisor takes the CPU away.
 */
#include "arch/s390x/lowcore.h"
#include "lib/bringup/s390x/checks.h"
#include "lib/bringup/s390x/hardware.h"
#include "lib/bringup/user.h"

#define FAR_AWAY (INT64_C(1) << 56) /* 200 days */
#define MICROSECOND 4096 /* bit 51, the least that must step */

static const char *open_timer(const struct alarm *alarm)
{
	alarm_quiet(alarm);
	return NULL;
}

/*
 * No register shows a pending request. So set the other timer to expire later,
 * and wait for that one's interruption.
 */
static void await_other(const struct alarm *alarm)
{
	const struct alarm *other = alarm == &alarm_cpu_timer ?
					    &alarm_comparator :
					    &alarm_cpu_timer;

	alarm_quiet(other);
	other->arm(2 * (int64_t)alarm->state->period);
	other->enable(true);
	user_spin_for(alarm_patience(alarm));
	alarm_quiet(other);
}

static uint64_t timer_read(void)
{
	return -(uint64_t)hardware_cpu_timer();
}

static uint64_t timer_arm(int64_t ticks)
{
	uint64_t deadline = hardware_clock() + (uint64_t)ticks;

	hardware_set_cpu_timer(ticks);
	return deadline;
}

static void timer_cancel(void)
{
	hardware_set_cpu_timer(FAR_AWAY);
}

static void timer_enable(bool enabled)
{
	hardware_enable(CR0_CPU_TIMER, enabled);
}

const struct alarm alarm_cpu_timer = {
	.name = "cpu-timer",
	.needs = "timer/cpu-timer/fires",
	.cause = EXTERNAL_CPU_TIMER,
	.resolution = MICROSECOND,
	.state = &(struct alarm_state){ 0 },
	.open = open_timer,
	.read = hardware_clock,
	.read_own = timer_read,
	.arm = timer_arm,
	.cancel = timer_cancel,
	.enable = timer_enable,
	.await = await_other,
};

static uint64_t comparator_arm(int64_t ticks)
{
	uint64_t deadline = hardware_clock() + (uint64_t)ticks;

	hardware_set_comparator(deadline);
	return deadline;
}

static void comparator_cancel(void)
{
	comparator_arm(FAR_AWAY);
}

static void comparator_enable(bool enabled)
{
	hardware_enable(CR0_CLOCK_COMPARATOR, enabled);
}

const struct alarm alarm_comparator = {
	.name = "comparator",
	.needs = "timer/comparator/fires",
	.cause = EXTERNAL_CLOCK_COMPARATOR,
	.resolution = MICROSECOND,
	.state = &(struct alarm_state){ 0 },
	.open = open_timer,
	.read = hardware_clock,
	.arm = comparator_arm,
	.cancel = comparator_cancel,
	.enable = comparator_enable,
	.await = await_other,
};

const struct alarm *const alarm_table[] = { &alarm_cpu_timer, &alarm_comparator,
					    NULL };

/* The CPU timer counts on through zero, so a handler can tell how late it is. */
void check_negative(const void *subject)
{
	const struct alarm *alarm = subject;

	if (!alarm_open_working(alarm))
		return;
	alarm_start(alarm);
	if (!alarm_wait(alarm))
		return;
	alarm->enable(false);
	user_spin_for(alarm->state->laps);
	if (hardware_cpu_timer() >= 0)
		check_fail("a negative CPU timer after its interruption",
			   "0x%lx", (uint64_t)hardware_cpu_timer());
}
