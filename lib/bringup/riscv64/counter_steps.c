/* The steps that many checks of counters share. Each fails the check if it is false. */
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/tap.h"
#include "lib/bringup/user.h"

#define EXERCISE_LAPS 16

bool counter_runs(const struct counter *counter)
{
	return call_succeeds("start",
			     counter_start(counter, counter_far(counter)));
}

bool counter_stops(const struct counter *counter)
{
	return call_succeeds("stop", counter_stop(counter));
}

/* Makes its event happen. */
static void exercise(const struct counter *counter)
{
	struct context context;

	if (!counter->csr) {
		alarm_sbi_timer.cancel();
	} else if (counter->event == PMU_DTLB_READ_MISS) {
		user_activate();
		user_start(&context, user_load, USER_DATA);
		context_run(&context);
	} else {
		user_spin_for(EXERCISE_LAPS);
	}
}

bool counter_is(const struct counter *counter, bool counting, const char *after)
{
	int64_t before, now;
	char expected[100];

	/* What a stopped counter reads as the first time is pmu/stop's matter. */
	if (counter->csr)
		counter_read(counter);
	before = counter_read(counter);
	exercise(counter);
	now = counter_read(counter);
	if (counting ? now > before : now == before)
		return true;
	tap_format(expected, sizeof(expected), "a counter that %s after %s",
		   counting ? "counts" : "stands still", after);
	return check_fail(expected, "%s counter %lu at %ld, then at %ld",
			  counter->csr ? "hardware" : "firmware",
			  counter->index, before, now);
}

bool counter_is_near(const struct counter *counter, int64_t value,
		     const char *after)
{
	int64_t seen = counter_read(counter);
	char expected[100];

	if (seen >= value && seen < value - counter_far(counter) / 8)
		return true;
	tap_format(expected, sizeof(expected), "counting on from %ld after %s",
		   value, after);
	return check_fail(expected, "%s counter %lu at %ld",
			  counter->csr ? "hardware" : "firmware",
			  counter->index, seen);
}

int counter_spin_in_supervisor(uint64_t laps)
{
	__asm__ volatile("1: addi %0, %0, -1\n\tbnez %0, 1b" : "+r"(laps));
	return TRAP_DONE;
}
