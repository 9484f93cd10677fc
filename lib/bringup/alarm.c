#include "lib/bringup/alarm.h"

#include "drivers/meter.h"
#include "drivers/trial.h"
#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/bringup/check.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/user.h"

/* Arming through the SBI takes some hundred instructions. */
#define STEADY_PERIOD 500
#define UNSTEADY_PERIOD 50000

#define QUICK_PATIENCE 10000
#define STEADY_PATIENCE (UINT64_C(1) << 22)
/* Long enough for a busy host to schedule the emulator's timer thread. */
#define UNSTEADY_PATIENCE (UINT64_C(1) << 29)
#define PATIENCE_PERIODS 16
/* An emulator's speed varies severalfold from one moment to the next. */
#define UNSTEADY_SLACK 16

#define QUICK_REPEATS 4
#define FULL_REPEATS 64

/* A period is long enough for its clock to step several times. */
#define LEAST_TICKS 4
#define MEASUREMENTS 3
/* For a clock that does tick, such as one of 32 kHz on a fast core. */
#define LONGEST_PERIOD (UINT64_C(1) << 22)

/* An interrupt may stay pending for a moment after its cause has gone. */
#define SETTLING_LAPS 64
#define STALE_INTERRUPTS 4

struct pace pace;

void alarm_set_pace(bool quick, uint64_t patience)
{
	uint64_t start = cpu_meter();

	trial_prepare();
	meter_calibrate();
	/* A new core's instret may stand still; an emulator's never does. */
	pace.steady = meter.exact || cpu_meter() == start;
	if (quick && !pace.steady)
		report_print(
			"# the instruction count is not exact, so waits are long; patience= shortens them\n");
	pace.period = pace.steady ? STEADY_PERIOD : UNSTEADY_PERIOD;
	pace.repeats = quick ? QUICK_REPEATS : FULL_REPEATS;
	if (patience)
		pace.patience = patience;
	else if (pace.steady)
		pace.patience = quick ? QUICK_PATIENCE : STEADY_PATIENCE;
	else
		pace.patience = UNSTEADY_PATIENCE;
}

/* The least of several, since a stall can only add to it. */
static uint64_t counts_in(const struct alarm *alarm, uint64_t laps)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < MEASUREMENTS; i++) {
		uint64_t start = alarm->read();

		user_spin_for(laps);
		least = smaller(least, alarm->read() - start);
	}
	return least;
}

bool alarm_has_ticked(const struct alarm *alarm)
{
	return alarm->read() != alarm->state->first_reading;
}

static void measure(void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t enough = LEAST_TICKS * (alarm->resolution + 1);

	if (alarm->open(alarm))
		return;
	alarm->state->first_reading = alarm->read();
	for (uint64_t laps = pace.period; !alarm->state->period; laps *= 2) {
		uint64_t counts = counts_in(alarm, laps);
		bool last =
			laps >= pace.patience / MEASUREMENTS &&
			(laps >= LONGEST_PERIOD || !alarm_has_ticked(alarm));

		alarm->state->laps = laps;
		if (counts >= enough || last)
			alarm->state->period = counts;
		if (last)
			return;
	}
}

void alarm_calibrate(void)
{
	for (const struct alarm *const *each = alarm_table; *each; each++) {
		struct alarm_state *state = (*each)->state;
		struct context guard;

		*state = (struct alarm_state){ .laps = pace.period };
		if ((*each)->counts_events)
			state->period = TRIAL_LAP * pace.period;
		else /* The checks report a clock that traps. */
			context_call(&guard, measure, (void *)*each, NULL);
	}
}

bool alarm_open(const struct alarm *alarm)
{
	const char *absent = alarm->open(alarm);

	return !absent || check_skip("%s", absent);
}

static void try_quietly(void *alarm)
{
	alarm_try(alarm);
	alarm_quiet(alarm);
}

static bool has_interrupted(const struct alarm *alarm)
{
	struct context guard;

	if (alarm->state->trial == ALARM_UNTRIED && alarm->state->period)
		context_call(&guard, try_quietly, (void *)alarm, NULL);
	return alarm->state->trial == ALARM_WORKS;
}

bool alarm_open_working(const struct alarm *alarm)
{
	return alarm_open(alarm) &&
	       (has_interrupted(alarm) || check_skip("needs %s", alarm->needs));
}

bool alarm_works(const struct alarm *alarm)
{
	return !alarm->open(alarm) && has_interrupted(alarm);
}

uint64_t alarm_patience(const struct alarm *alarm)
{
	return pace.patience + PATIENCE_PERIODS * alarm->state->laps;
}

/* A timer that works, and whose interrupt can be told from this alarm's. */
static const struct alarm *find_reference(const struct alarm *alarm)
{
	for (const struct alarm *const *each = alarm_table; *each; each++)
		if (!(*each)->counts_events && (*each)->cause != alarm->cause &&
		    (*each)->state->trial == ALARM_WORKS)
			return *each;
	return NULL;
}

/* Returns true if another interrupt comes before the reference timer's. */
static bool comes_before(const struct alarm *reference)
{
	bool other = false, due = false;

	for (int i = 0; i < STALE_INTERRUPTS && !other && !due; i++) {
		uint64_t deadline = alarm_start(reference);

		if (user_spin_for(alarm_patience(reference)) != TRAP_INTERRUPT)
			break;
		other = machine_interrupt_cause() != reference->cause;
		due = alarm_is_due(reference, deadline);
	}
	reference->cancel();
	reference->enable(false);
	return other;
}

/*
 * An emulator's timers may be very late, but they keep their order. So when a
 * later one has interrupted, there is no need to wait any longer.
 */
bool alarm_comes(const struct alarm *alarm, uint64_t laps)
{
	const struct alarm *reference = find_reference(alarm);

	if (!pace.steady)
		laps *= UNSTEADY_SLACK;
	if (user_spin_for(laps) == TRAP_INTERRUPT)
		return true;
	if (pace.steady)
		return false;
	if (!reference)
		return user_spin_for(pace.patience) == TRAP_INTERRUPT;
	return comes_before(reference) || user_spin_for(laps) == TRAP_INTERRUPT;
}

bool alarm_arrives(const struct alarm *alarm)
{
	return alarm_comes(alarm,
			   pace.steady ? alarm_patience(alarm) :
					 PATIENCE_PERIODS * alarm->state->laps);
}

bool alarm_try(const struct alarm *alarm)
{
	alarm->state->trial = ALARM_BROKEN;
	alarm_start(alarm);
	if (!alarm_arrives(alarm))
		return false;
	alarm->state->trial = ALARM_WORKS;
	return true;
}

uint64_t alarm_start(const struct alarm *alarm)
{
	alarm->cancel();
	alarm->enable(true);
	return alarm->arm((int64_t)alarm->state->period);
}

bool alarm_wait(const struct alarm *alarm)
{
	return alarm_arrives(alarm) ||
	       check_fail("an interrupt", "none from %s", alarm->name);
}

bool alarm_is_due(const struct alarm *alarm, uint64_t deadline)
{
	return (int64_t)(alarm->read() - deadline) >= 0;
}

bool alarm_is_silent(const struct alarm *alarm, uint64_t deadline)
{
	uint64_t laps = alarm->state->laps;

	for (uint64_t gone = 0; gone < alarm_patience(alarm); gone += laps) {
		bool last = alarm_is_due(alarm, deadline);

		if (user_spin_for(laps) == TRAP_INTERRUPT)
			return false;
		if (last)
			break;
	}
	return true;
}

void alarm_quiet(const struct alarm *alarm)
{
	alarm->enable(true);
	for (int i = 0; i < STALE_INTERRUPTS; i++) {
		alarm->cancel();
		if (user_spin_for(SETTLING_LAPS) != TRAP_INTERRUPT)
			break;
	}
	alarm->enable(false);
}
