/* The page through which the SBI saves and restores several counters in one call. */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define NO_PAGE UINT64_MAX
#define UNTOUCHED 0x55

static int64_t set_page(uint64_t address, uint64_t flags)
{
	return pmu_call(PMU_SNAPSHOT_SET_SHMEM, address,
			address == NO_PAGE ? NO_PAGE : 0, flags)
		.error;
}

/* Values lie in the page by their distance from the base: 1 here, but for counter 0. */
static uint64_t place_of(const struct counter *counter)
{
	return smaller(counter->index, 1);
}

static int64_t with_snapshot(uint64_t function, const struct counter *counter)
{
	uint64_t place = place_of(counter);

	return pmu_call(function, counter->index - place, UINT64_C(1) << place,
			PMU_SNAPSHOT)
		.error;
}

static void needs_a_page(const struct counter *counter)
{
	call_returns("start with INIT_SNAPSHOT and no page", SBI_ERR_NO_SHMEM,
		     with_snapshot(PMU_START, counter));
	if (counter_runs(counter))
		call_returns("stop with TAKE_SNAPSHOT and no page",
			     SBI_ERR_NO_SHMEM,
			     with_snapshot(PMU_STOP, counter));
}

void check_snapshot_errors(const void *subject)
{
	(void)subject;
	if (call_need_version(2))
		counter_with_each_kind(needs_a_page);
}

static void goes_through_the_page(const struct counter *counter)
{
	struct pmu_snapshot *page = user_memory(USER_DATA);
	int64_t far = counter_far(counter), running, saved;
	uint64_t place = place_of(counter);

	*page = (struct pmu_snapshot){ UINT64_MAX,
				       { UNTOUCHED, UNTOUCHED, UNTOUCHED } };
	page->values[place] = counter_bits(counter, far);
	if (!call_succeeds("start with INIT_SNAPSHOT",
			   with_snapshot(PMU_START, counter)) ||
	    !counter_is(counter, true, "INIT_SNAPSHOT") ||
	    !counter_is_near(counter, far, "INIT_SNAPSHOT"))
		return;
	running = counter_read(counter);
	if (!call_succeeds("stop with TAKE_SNAPSHOT",
			   with_snapshot(PMU_STOP, counter)))
		return;
	saved = (int64_t)(page->values[place] - counter_bits(counter, running));
	if (saved < 0 || saved > -far / 4)
		check_fail("the stopped counter's value in the snapshot",
			   "0x%lx, after a reading of 0x%lx",
			   page->values[place], counter_bits(counter, running));
	check_equal("its overflow bit", 0, page->overflowed >> place & 1);
	if (place)
		check_equal("the value before it still", UNTOUCHED,
			    page->values[0]);
	check_equal("the value after it still", UNTOUCHED,
		    page->values[place + 1]);
}

void check_snapshot(const void *subject)
{
	uint64_t page = (uintptr_t)user_memory(USER_DATA);
	int64_t error = set_page(page, 0);

	(void)subject;
	if (error == SBI_ERR_NOT_SUPPORTED) {
		check_skip("no snapshots");
		return;
	}
	if (call_succeeds("snapshot_set_shmem", error))
		counter_with_each_kind(goes_through_the_page);
	call_returns("snapshot_set_shmem with a flag", SBI_ERR_INVALID_PARAM,
		     set_page(page, 1));
	call_returns("snapshot_set_shmem within a page", SBI_ERR_INVALID_PARAM,
		     set_page(page + 8, 0));
	call_succeeds("snapshot_set_shmem of no page", set_page(NO_PAGE, 0));
}
