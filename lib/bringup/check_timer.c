/* What any timer must do. The PMU's overflow shares some of it. */
#include "lib/base/bytes.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/user.h"

#define READINGS_PER_REPEAT 8

/* A far deadline lies at least 2^this periods ahead. */
#define FAR_PERIOD_BITS 12
#define FAR_STRIDE 4
#define FARTHEST_BIT 59 /* a TOD clock of our time wraps before 2^61 more */

/*
 * No specification bounds the delay. These allow a few traps through slow firmware;
 * in real time a period is a hundred times as long, and a host may spoil many tries.
 */
#define STEADY_LATE_PERIODS 32
#define UNSTEADY_LATE_PERIODS 4
#define UNSTEADY_TRIES 1024

/* An interrupt may stay pending for a moment. Waits, then unmasks it. */
static void unmask_when_settled(const struct alarm *alarm)
{
	alarm->enable(false);
	user_spin_for(pace.period / 8);
	alarm->enable(true);
}

static bool counts_up(const struct alarm *alarm, uint64_t (*read)(void))
{
	uint64_t first = read(), last = first;

	for (unsigned int i = 0; i < READINGS_PER_REPEAT * pace.repeats; i++) {
		uint64_t now = read();

		if ((int64_t)(now - last) < 0)
			return check_fail("a clock that never goes back",
					  "0x%lx, then 0x%lx", last, now);
		last = now;
	}
	for (uint64_t gone = 0; gone < pace.patience && read() == first;
	     gone += alarm->state->laps)
		user_spin_for(alarm->state->laps);
	return read() != first ||
	       check_fail("a clock that advances", "0x%lx for %lu laps", first,
			  pace.patience);
}

void check_monotonic(const void *subject)
{
	const struct alarm *alarm = subject;

	if (alarm_open(alarm) && counts_up(alarm, alarm->read) &&
	    alarm->read_own)
		counts_up(alarm, alarm->read_own);
}

void check_fires(const void *subject)
{
	const struct alarm *alarm = subject;

	if (!alarm_open(alarm))
		return;
	if (!alarm->state->period && alarm_has_ticked(alarm))
		check_fail("a clock that ticks during calibration",
			   "none in %lu laps; raise patience=",
			   alarm->state->laps);
	else if (!alarm->state->period)
		check_skip("its clock does not run");
	else if (alarm_try(alarm))
		check_equal("interrupt cause", alarm->cause,
			    machine_interrupt_cause());
	else
		check_fail("an interrupt", "none from %s", alarm->name);
}

/* As a handler would: take the interrupt, turn the timer off, and go on. */
void check_once(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t deadline;

	if (!alarm_open_working(alarm))
		return;
	deadline = alarm_start(alarm);
	if (!alarm_wait(alarm))
		return;
	alarm->cancel();
	unmask_when_settled(alarm);
	if (!alarm_is_silent(alarm, deadline + alarm->state->period))
		check_fail("one interrupt for one deadline",
			   "another, after the timer was turned off");
}

void check_never_early(const void *subject)
{
	const struct alarm *alarm = subject;

	if (!alarm_open_working(alarm))
		return;
	for (unsigned int i = 0; i < pace.repeats; i++) {
		uint64_t counts = alarm->state->period * (i % 4 + 1) / 2 + i;
		uint64_t deadline = alarm->arm((int64_t)counts);
		int64_t early;

		alarm->enable(true);
		if (!alarm_wait(alarm))
			return;
		early = (int64_t)(deadline - alarm->read());
		if (early > (int64_t)alarm->resolution) {
			check_fail("no interrupt before the deadline",
				   "one %ld counts early, of %lu", early,
				   counts);
			return;
		}
		alarm_quiet(alarm);
	}
}

void check_cancel(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t counts = alarm->state->period;

	if (!alarm_open_working(alarm))
		return;
	for (int i = 0; i < ALARM_ATTEMPTS; i++, counts *= ALARM_BACK_OFF) {
		uint64_t deadline = alarm->arm((int64_t)counts);

		alarm->cancel();
		if (!alarm_is_due(alarm, deadline)) {
			alarm->enable(true);
			if (!alarm_is_silent(alarm, deadline))
				check_fail("silence from a cancelled timer",
					   "an interrupt");
			return;
		}
		alarm_quiet(alarm);
	}
	check_skip("it always expired before it could be cancelled");
}

static void accept_interrupts(void *alarm)
{
	uint64_t laps = alarm_patience(alarm);

	cpu_allow_interrupts();
	while (laps--)
		__asm__ volatile("");
}

/*
 * There are two masks: the source's own, and the supervisor's mask for all. The
 * interrupt must wait behind each, and come when both are open.
 */
void check_mask(const void *subject)
{
	const struct alarm *alarm = subject;
	struct context supervisor;
	uint64_t deadline;

	if (!alarm_open_working(alarm))
		return;
	alarm->enable(false);
	deadline = alarm->arm((int64_t)alarm->state->period);
	alarm->await(alarm);
	if (!alarm_is_silent(alarm, deadline)) {
		check_fail("silence while it is masked", "an interrupt");
		return;
	}
	/* If the supervisor's mask fails, this check ends here with a trap. */
	alarm->enable(true);
	if (context_call(&supervisor, accept_interrupts, (void *)alarm, NULL) !=
	    TRAP_INTERRUPT)
		check_fail("the pending interrupt, once it is unmasked",
			   "none");
}

/* Moving the deadline ahead must clear a pending interrupt, taken or not. */
void check_withdraw(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t deadline;

	if (!alarm_open_working(alarm))
		return;
	deadline = alarm->arm((int64_t)alarm->state->period);
	alarm->await(alarm);
	alarm->cancel();
	unmask_when_settled(alarm);
	if (!alarm_is_silent(alarm, deadline))
		check_fail("no request once an expired timer is set ahead",
			   "its old interrupt");
}

void check_past(const void *subject)
{
	const struct alarm *alarm = subject;

	if (!alarm_open_working(alarm))
		return;
	alarm->arm(-(int64_t)alarm->state->period);
	alarm->enable(true);
	if (!alarm_arrives(alarm))
		check_fail("an interrupt for a deadline in the past", "none");
}

/* Cut to fewer bits, each of these deadlines would lie in the past. */
void check_far(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t period = alarm->state->period;

	if (!alarm_open_working(alarm))
		return;
	for (uint64_t bit = FARTHEST_BIT % FAR_STRIDE; bit <= FARTHEST_BIT;
	     bit += FAR_STRIDE) {
		uint64_t deadline;

		if (UINT64_C(1) << bit < period << FAR_PERIOD_BITS)
			continue;
		deadline = alarm->arm((INT64_C(1) << bit) - (int64_t)period);
		alarm->enable(true);
		if (user_spin_for(alarm->state->laps / 4) == TRAP_INTERRUPT &&
		    !alarm_is_due(alarm, deadline)) {
			check_fail(
				"silence until a far deadline",
				"an interrupt at once, 2^%lu counts early: are its high bits lost?",
				bit);
			return;
		}
		alarm_quiet(alarm);
	}
}

/* A stall can only add to the delay, so one prompt interrupt is enough. */
void check_prompt(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t most =
		alarm->state->period *
		(pace.steady ? STEADY_LATE_PERIODS : UNSTEADY_LATE_PERIODS);
	uint64_t least = UINT64_MAX;

	if (!alarm_open_working(alarm))
		return;
	for (unsigned int i = pace.steady ? pace.repeats : UNSTEADY_TRIES; i;
	     i--) {
		uint64_t deadline = alarm_start(alarm);
		int64_t late;

		if (!alarm_wait(alarm))
			return;
		late = (int64_t)(alarm->read() - deadline);
		if (late <= (int64_t)most)
			return;
		least = smaller(least, (uint64_t)late);
		alarm_quiet(alarm);
	}
	check_fail("an interrupt soon after the deadline",
		   "each at least %lu counts late, where %lu are allowed",
		   least, most);
}

/* If the timer does not wake the CPU, the run hangs here. */
void check_wakes(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t cause = 0;

	if (!alarm_open_working(alarm))
		return;
	alarm_start(alarm);
	for (uint64_t i = 0; i < alarm_patience(alarm) && !cause; i++)
		cause = machine_idle();
	check_equal("the end of idling, by interrupt", alarm->cause, cause);
}
