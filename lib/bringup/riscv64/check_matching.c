/* Finding a counter in a set, its configuration flags, and giving it back. */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"

static bool matches(const struct counter *counter, uint64_t base, uint64_t mask,
		    uint64_t flags)
{
	struct sbi_result result =
		counter_match(base, mask, flags, counter->event);

	return (!result.error && result.value == counter->index) ||
	       check_fail(
		       "config_matching to give the set's first free counter",
		       "error %ld, counter %lu, for %lu by base %lu and mask 0x%lx",
		       result.error, result.error ? 0 : result.value,
		       counter->index, base, mask);
}

/* Takes it by a set that has no other, and with no base. */
static bool takes(const struct counter *counter, uint64_t flags)
{
	return matches(counter, 0, counter_bit(counter), flags);
}

static bool works(struct counter *counter)
{
	return counter_runs(counter) && counter_is(counter, true, "start") &&
	       counter_stops(counter) && counter_is(counter, false, "stop");
}

/* A hardware counter need not be able to count every event. */
void check_each_counter(const void *subject)
{
	uint64_t event = *(const uint64_t *)subject;
	struct counter counter;

	if (!counter_need(&counter, event, 0))
		return;
	counter_each(index, counter_to_try(event))
	{
		counter_release();
		counter = counter_at(index, event);
		if (counter.csr ? !counter_try(&counter) : !takes(&counter, 0))
			continue;
		if (!works(&counter))
			return;
	}
}

void check_base(const void *subject)
{
	uint64_t event = *(const uint64_t *)subject;
	struct counter counter;

	/* Counter 0 can have no other base than 0, so take a second. */
	if (!counter_need(&counter, event, 0) ||
	    (!counter.index && !counter_need(&counter, event, 0)))
		return;
	for (uint64_t bit = 0; bit <= smaller(counter.index, 2); bit++) {
		counter_release();
		if (!matches(&counter, counter.index - bit, UINT64_C(1) << bit,
			     0))
			return;
	}
}

static void stays_busy(const struct counter *counter)
{
	struct sbi_result result;

	if (!counter_runs(counter))
		return;
	result = counter_match(0, counter_bit(counter), 0, counter->event);
	if (!result.error && result.value == counter->index)
		check_fail("no match of a counter that is started",
			   "counter %lu, given out twice", counter->index);
}

void check_busy(const void *subject)
{
	(void)subject;
	counter_with_each_kind(stays_busy);
}

/* No firmware counter counts instructions. */
void check_outside(const void *subject)
{
	struct counter counter;
	struct sbi_result result;

	(void)subject;
	if (!counter_need(&counter, PMU_FW_SET_TIMER, 0))
		return;
	counter_release();
	result =
		counter_match(0, counter_bit(&counter), 0, PMU_HW_INSTRUCTIONS);
	if (!result.error)
		check_fail("a counter of the set, or an error",
			   "counter %lu, for a set of only %lu", result.value,
			   counter.index);
}

/* A stop keeps the counter's event, and only one with RESET frees the counter. */
static void is_freed_by_reset(const struct counter *counter)
{
	if (!counter_runs(counter) || !counter_stops(counter) ||
	    !counter_runs(counter) ||
	    !counter_is(counter, true, "a stop without RESET, and a start") ||
	    !call_succeeds(
		    "stop with RESET",
		    pmu_call(PMU_STOP, counter->index, 1, PMU_STOP_RESET).error))
		return;
	if (!counter_try(counter))
		check_fail("a counter that is free after a stop with RESET",
			   "counter %lu still taken", counter->index);
	else
		counter_is(counter, false, "RESET and config_matching");
}

void check_release(const void *subject)
{
	(void)subject;
	counter_with_each_kind(is_freed_by_reset);
}

/* It is the first of the set, though it is not at the base, and is taken. */
static void is_not_searched(const struct counter *counter)
{
	matches(counter, counter->index, 1, PMU_CFG_SKIP_MATCH);
	matches(counter, 0, counter_bit(counter), PMU_CFG_SKIP_MATCH);
}

void check_skip_match(const void *subject)
{
	(void)subject;
	counter_with_each_kind(is_not_searched);
}

/* Leaves it free, and far from zero. */
static bool is_left_far(const struct counter *counter)
{
	bool started = counter_runs(counter);

	counter_release();
	return started;
}

static void clears_on_request(const struct counter *counter)
{
	if (is_left_far(counter) && takes(counter, PMU_CFG_CLEAR_VALUE) &&
	    counter_is(counter, false, "CLEAR_VALUE alone") &&
	    call_succeeds("start",
			  pmu_call(PMU_START, counter->index, 1).error))
		counter_is_near(counter, 0, "CLEAR_VALUE");
}

static void starts_on_request(const struct counter *counter)
{
	if (is_left_far(counter) && takes(counter, PMU_CFG_AUTO_START) &&
	    counter_is(counter, true, "AUTO_START"))
		counter_is_near(counter, counter_far(counter),
				"AUTO_START without CLEAR_VALUE");
}

void check_clear_value(const void *subject)
{
	(void)subject;
	counter_with_each_kind(clears_on_request);
}

void check_auto_start(const void *subject)
{
	(void)subject;
	counter_with_each_kind(starts_on_request);
}

/* The flags are the same for every type of event. */
void check_cache_flags(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (!counter_need(&counter, PMU_DTLB_READ_MISS, 0))
		return;
	clears_on_request(&counter);
	counter_stop(&counter);
	starts_on_request(&counter);
}
