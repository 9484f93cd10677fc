/* Starting and stopping counters, and counting without interrupts. */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define TIMER_CALLS 5
#define IGNORED_VALUE 12345

static bool runs(struct counter *counter, uint64_t event)
{
	return counter_need(counter, event, 0) && counter_runs(counter);
}

void check_start(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (runs(&counter, PMU_HW_INSTRUCTIONS))
		counter_is(&counter, true, "start");
}

void check_stop(const void *subject)
{
	int64_t running, first, second;
	struct counter counter;

	(void)subject;
	if (!runs(&counter, PMU_HW_INSTRUCTIONS))
		return;
	user_spin_for(pace.period);
	running = counter_read(&counter) - counter_far(&counter);
	if (!counter_stops(&counter))
		return;
	first = counter_read(&counter) - counter_far(&counter);
	user_spin_for(pace.period);
	second = counter_read(&counter) - counter_far(&counter);
	if (first < running || second != first)
		check_fail("a stopped counter that keeps its count",
			   "%ld while running, then %ld and %ld", running,
			   first, second);
}

/* The values lie too far apart for either to count up to the other. */
static void takes_initial_values(const struct counter *counter)
{
	static const int64_t quarters[] = { 2, 4, 1 };

	for (size_t i = 0; i < COUNT_OF(quarters); i++) {
		int64_t value = counter_far(counter) / 4 * quarters[i];

		if (!call_succeeds("start", counter_start(counter, value)) ||
		    !counter_is_near(counter, value, "SET_INIT_VALUE"))
			return;
		counter_stops(counter);
	}
}

void check_initial_value(const void *subject)
{
	(void)subject;
	counter_with_each_kind(takes_initial_values);
}

static void goes_on(const struct counter *counter)
{
	const char *after = "a start without SET_INIT_VALUE";

	if (counter_runs(counter) && counter_stops(counter) &&
	    call_succeeds("start", pmu_call(PMU_START, counter->index, 1, 0,
					    IGNORED_VALUE)
					   .error) &&
	    counter_is(counter, true, after))
		counter_is_near(counter, counter_far(counter), after);
}

void check_continue(const void *subject)
{
	(void)subject;
	counter_with_each_kind(goes_on);
}

/* Both count, and stopping one leaves the other running. */
void check_two_counters(const void *subject)
{
	struct counter instructions, cycles;

	(void)subject;
	if (runs(&instructions, PMU_HW_INSTRUCTIONS) &&
	    runs(&cycles, PMU_HW_CPU_CYCLES) &&
	    counter_is(&instructions, true, "another's start") &&
	    counter_is(&cycles, true, "start") && counter_stops(&instructions))
		counter_is(&cycles, true, "another's stop");
}

/* Calls start or stop for the counters that `subset` picks, from the lowest on. */
static bool switches(const struct counter *three, unsigned int subset, bool on)
{
	uint64_t mask = 0, base = 0;

	for (int i = 0; i < 3; i++)
		mask |= subset >> i & 1 ? counter_bit(&three[i]) : 0;
	for (; !(mask & 1); mask >>= 1)
		base++;
	return call_succeeds(
		on ? "a start of a set" : "a stop of a set",
		pmu_call(on ? PMU_START : PMU_STOP, base, mask).error);
}

static bool are_counting(const struct counter *three, unsigned int subset,
			 const char *after)
{
	for (int i = 0; i < 3; i++)
		if (!counter_is(&three[i], subset >> i & 1, after))
			return false;
	return true;
}

/* A call reaches every counter of its set, and no other. */
void check_sets(const void *subject)
{
	static const uint64_t events[] = { PMU_HW_INSTRUCTIONS,
					   PMU_HW_CPU_CYCLES,
					   PMU_FW_SET_TIMER };
	static const unsigned int subsets[] = { 3, 5, 6 }, all = 7;
	struct counter three[3];

	(void)subject;
	for (int i = 0; i < 3; i++)
		if (!runs(&three[i], events[i]))
			return;
	for (int i = 0; i < 3; i++)
		if (!switches(three, subsets[i], false) ||
		    !are_counting(three, all & ~subsets[i],
				  "a stop of a set") ||
		    !switches(three, all & ~subsets[i], false) ||
		    !switches(three, subsets[i], true) ||
		    !are_counting(three, subsets[i], "a start of a set") ||
		    !switches(three, all & ~subsets[i], true))
			return;
}

static void set_timer_repeatedly(void)
{
	for (int i = 0; i < TIMER_CALLS; i++)
		alarm_sbi_timer.cancel();
}

/* The count carries from the low half of the counter into the high one. */
void check_firmware_counter(const void *subject)
{
	struct counter counter;
	struct sbi_result high;
	int64_t start;

	(void)subject;
	if (!alarm_open(&alarm_sbi_timer) ||
	    !counter_need(&counter, PMU_FW_SET_TIMER, 0))
		return;
	start = (INT64_C(1) << counter.width / 2) - 2;
	if (!call_succeeds("start", counter_start(&counter, start)))
		return;
	set_timer_repeatedly();
	check_equal("count of set_timer calls", (uint64_t)start + TIMER_CALLS,
		    (uint64_t)counter_read(&counter));
	counter_stops(&counter);
	set_timer_repeatedly();
	check_equal("count while stopped", (uint64_t)start + TIMER_CALLS,
		    (uint64_t)counter_read(&counter));
	if (machine_facts.sbi_major < 2)
		return;
	high = pmu_call(PMU_FW_READ_HI, counter.index);
	if (call_succeeds("fw_read_hi", high.error))
		check_equal("on RV64, fw_read_hi", 0, high.value);
}

/*
 * cycle and instret run from the start, and are left so. A hart with Sscofpmf can
 * stop them, since it has mcountinhibit.
 */
static void check_fixed_counter(const struct counter *counter)
{
	struct sbi_result result;

	if (counter_can_overflow() && counter_stops(counter))
		counter_is(counter, false, "stop");
	/* An SBI may keep it back, since it cannot filter. */
	result = counter_match(0, counter_bit(counter), 0, counter->event);
	if (result.error != SBI_ERR_NOT_SUPPORTED &&
	    call_succeeds("config_matching", result.error))
		check_equal("for its own event, fixed counter", counter->index,
			    result.value);
	pmu_call(PMU_START, counter->index, 1);
	counter_is(counter, true, "start");
}

void check_fixed_counters(const void *subject)
{
	const struct counter_list *found = counter_list();

	(void)subject;
	if (!found || !found->fixed)
		check_skip("no fixed counter");
	counter_each(index, found ? found->fixed : 0)
	{
		struct counter counter = counter_at(index, PMU_HW_INSTRUCTIONS);

		if (counter.csr == CSR_CYCLE)
			counter.event = PMU_HW_CPU_CYCLES;
		check_fixed_counter(&counter);
	}
}
