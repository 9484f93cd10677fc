/* How the SBI describes its counters, and the errors of its PMU calls. */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/tap.h"

/* More than any hart has: 32 in hardware, and the SBI's own. */
#define PLAUSIBLE_COUNTERS 1024

#define RESERVED_FLAG (UINT64_C(1) << 16)

static const struct counter_list *need_pmu(void)
{
	const struct counter_list *found = counter_list();

	if (!found)
		check_skip("no PMU extension");
	return found;
}

/* An SBI may keep a counter closed until it is configured, so none is read. */
void check_discovery(const void *subject)
{
	const struct counter_list *found = need_pmu();
	uint64_t hardware = 0, firmware = 0, csrs = 0;

	(void)subject;
	if (!found ||
	    !call_succeeds("num_counters", pmu_call(PMU_NUM_COUNTERS, 0).error))
		return;
	for (uint64_t i = 0; i < smaller(found->total, PLAUSIBLE_COUNTERS);
	     i++) {
		struct sbi_result info = pmu_call(PMU_GET_INFO, i);
		uint64_t csr = PMU_INFO_CSR(info.value);

		/* Indices may have gaps: OpenSBI leaves one for `time`. */
		if (info.error) {
			call_returns("get_info", SBI_ERR_INVALID_PARAM,
				     info.error);
		} else if (PMU_INFO_IS_FIRMWARE(info.value)) {
			firmware++;
		} else if (csr < CSR_CYCLE || csr > CSR_HPMCOUNTER31 ||
			   csrs >> (csr - CSR_CYCLE) & 1) {
			check_fail("a counter CSR of its own for each counter",
				   "CSR 0x%lx for counter %lu", csr, i);
		} else {
			csrs |= UINT64_C(1) << (csr - CSR_CYCLE);
			hardware++;
		}
	}
	if (hardware + firmware == 0 || found->total > PLAUSIBLE_COUNTERS)
		check_fail("a count of counters that get_info describes",
			   "%lu, with %lu described", found->total,
			   hardware + firmware);
	check_note("%lu hardware and %lu firmware counters", hardware,
		   firmware);
}

/* A counter keeps as many bits of its value as get_info says. */
void check_width(const void *subject)
{
	const struct counter_list *found = need_pmu();
	const uint64_t value = -(UINT64_C(1) << 40);
	struct counter counter;

	(void)subject;
	counter_each(index, found ? found->fixed : 0)
		check_equal("for a fixed counter, a width of", 64,
			    counter_at(index, 0).width);
	if (!counter_need(&counter, PMU_HW_INSTRUCTIONS, 0))
		return;
	/* A counter of 40 bits or less would start at 0, and so show nothing. */
	pmu_call(PMU_START, counter.index, 1, PMU_START_SET_INIT_VALUE,
		 value | (uint64_t)counter_far(&counter));
	check_equal("by the width in get_info, the top bit to be", 1,
		    hardware_counter(counter.csr) >> (counter.width - 1));
}

static void refuses(const char *call, const char *what,
		    struct sbi_result result)
{
	char text[80];

	if (result.error == SBI_ERR_INVALID_PARAM)
		return;
	tap_format(text, sizeof(text), "%s %s", call, what);
	call_returns(text, SBI_ERR_INVALID_PARAM, result.error);
}

static void refuses_set(const char *what, uint64_t base, uint64_t mask,
			uint64_t flags, uint64_t event)
{
	refuses("config_matching", what,
		counter_match(base, mask, flags, event));
	refuses("start", what, pmu_call(PMU_START, base, mask, flags));
	refuses("stop", what, pmu_call(PMU_STOP, base, mask, flags));
}

void check_invalid_counter(const void *subject)
{
	const struct counter_list *found = need_pmu();
	const char *what = "of no counter";

	(void)subject;
	if (!found)
		return;
	refuses("get_info", what, pmu_call(PMU_GET_INFO, found->total + 1));
	refuses("fw_read", what, pmu_call(PMU_FW_READ, found->total + 1));
	refuses_set(what, found->total + 1, 1, 0, PMU_HW_INSTRUCTIONS);
}

/* The first index that is no counter: alone, and in a set with one that is. */
void check_last_counter(const void *subject)
{
	const struct counter_list *found = need_pmu();
	struct counter counter;

	(void)subject;
	if (!found || !counter_need(&counter, PMU_FW_SET_TIMER, 0))
		return;
	refuses("get_info", "of index num_counters",
		pmu_call(PMU_GET_INFO, found->total));
	if (found->total - counter.index < 64)
		refuses_set("of a set that has index num_counters",
			    counter.index,
			    UINT64_C(1) << (found->total - counter.index) | 1,
			    0, counter.event);
}

static void check_read(uint64_t function, const char *name)
{
	const struct counter_list *found = need_pmu();

	counter_each(index, found ? found->fixed : 0) refuses(
		name, "of a hardware counter", pmu_call(function, index));
}

void check_read_errors(const void *subject)
{
	(void)subject;
	check_read(PMU_FW_READ, "fw_read");
}

void check_read_hi_errors(const void *subject)
{
	(void)subject;
	if (call_need_version(2))
		check_read(PMU_FW_READ_HI, "fw_read_hi");
}

/* Only the SBI can count its own calls. */
void check_unsupported_event(const void *subject)
{
	const struct counter_list *found = need_pmu();

	(void)subject;
	if (found && !found->programmable)
		check_skip("no programmable counter");
	else if (found)
		call_returns("config_matching", SBI_ERR_NOT_SUPPORTED,
			     counter_match(0, found->programmable, 0,
					   PMU_FW_SET_TIMER)
				     .error);
}

/* The specification does not say which of the two errors these get. */
void check_undefined_event(const void *subject)
{
	static const uint32_t events[] = {
		0,	     0xff,    PMU_CACHE | 0x1e,	   PMU_CACHE | 0xf9,
		PMU_RAW | 1, 0x70002, PMU_FIRMWARE | 0xff,
	};
	const struct counter_list *found = need_pmu();

	(void)subject;
	for (size_t i = 0; found && i < COUNT_OF(events); i++) {
		int64_t error =
			counter_match(0, found->programmable | found->firmware,
				      0, events[i])
				.error;

		if (error != SBI_ERR_NOT_SUPPORTED &&
		    error != SBI_ERR_INVALID_PARAM)
			check_fail("a refusal of an event that is not defined",
				   "error %ld for event 0x%lx", error,
				   (uint64_t)events[i]);
	}
}

static void refuses_reserved_flags(const struct counter *counter)
{
	const char *what = "with a reserved flag";

	refuses("start", what,
		pmu_call(PMU_START, counter->index, 1, RESERVED_FLAG));
	if (counter_runs(counter))
		refuses("stop", what,
			pmu_call(PMU_STOP, counter->index, 1, RESERVED_FLAG));
}

void check_reserved_flags(const void *subject)
{
	(void)subject;
	if (call_need_version(3))
		counter_with_each_kind(refuses_reserved_flags);
}

void check_already(const void *subject)
{
	struct counter counter;

	if (counter_need(&counter, *(const uint64_t *)subject, 0) &&
	    counter_runs(&counter) &&
	    call_returns("a second start", SBI_ERR_ALREADY_STARTED,
			 counter_start(&counter, counter_far(&counter))) &&
	    counter_stops(&counter))
		call_returns("a second stop", SBI_ERR_ALREADY_STOPPED,
			     counter_stop(&counter));
}

/* One counter of the set is enough for the error, wherever it stands. */
void check_already_in_set(const void *subject)
{
	struct counter two[2];
	uint64_t set;

	(void)subject;
	if (!counter_need(&two[0], PMU_HW_INSTRUCTIONS, 0) ||
	    !counter_need(&two[1], PMU_HW_CPU_CYCLES, 0))
		return;
	set = counter_bit(&two[0]) | counter_bit(&two[1]);
	for (int i = 0; i < 2; i++) {
		counter_stop(&two[!i]);
		counter_start(&two[i], counter_far(&two[i]));
		call_returns("a start of two, of which one runs",
			     SBI_ERR_ALREADY_STARTED,
			     pmu_call(PMU_START, 0, set).error);
		counter_stop(&two[!i]);
		call_returns("a stop of two, of which one is stopped",
			     SBI_ERR_ALREADY_STOPPED,
			     pmu_call(PMU_STOP, 0, set).error);
	}
}
