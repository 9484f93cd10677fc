/* The calls of the SBI's PMU extension, and counting without interrupts. */
#include "drivers/trial.h"
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/tap.h"
#include "lib/bringup/user.h"

/* More than any hart has: 32 in hardware, and the SBI's own. */
#define PLAUSIBLE_COUNTERS 1024

#define TIMER_CALLS 5
#define FIRMWARE_START 1000

#define FILTER_MEASUREMENTS 3
#define FILTER_PERIODS 4
#define MOST_INHIBITED 25 /* percent */

static const struct counter_list *need_pmu(void)
{
	const struct counter_list *found = counter_list();

	if (!found)
		check_skip("the SBI has no PMU extension");
	return found;
}

static bool returns(const char *call, int64_t expected, int64_t seen)
{
	char text[80];

	if (seen == expected)
		return true;
	tap_format(text, sizeof(text), "error %ld from %s", expected, call);
	return check_fail(text, "error %ld", seen);
}

/* An SBI may keep a counter closed until it is configured, so none is read. */
void check_discovery(const void *subject)
{
	const struct counter_list *found = need_pmu();
	uint64_t hardware = 0, firmware = 0, csrs = 0;

	(void)subject;
	if (!found ||
	    !returns("num_counters", 0, pmu_call(PMU_NUM_COUNTERS, 0).error))
		return;
	for (uint64_t i = 0; i < smaller(found->total, PLAUSIBLE_COUNTERS);
	     i++) {
		struct sbi_result info = pmu_call(PMU_GET_INFO, i);
		uint64_t csr = PMU_INFO_CSR(info.value);

		/* Indices may have gaps: OpenSBI leaves one for `time`. */
		if (info.error) {
			returns("get_info", SBI_ERR_INVALID_PARAM, info.error);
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

void check_invalid_counter(const void *subject)
{
	static const struct {
		const char *name;
		uint64_t function;
	} calls[] = {
		{ "get_info", PMU_GET_INFO },
		{ "config_matching", PMU_CONFIG_MATCHING },
		{ "start", PMU_START },
		{ "stop", PMU_STOP },
		{ "fw_read", PMU_FW_READ },
	};
	const struct counter_list *found = need_pmu();

	(void)subject;
	for (size_t i = 0; found && i < COUNT_OF(calls); i++)
		returns(calls[i].name, SBI_ERR_INVALID_PARAM,
			pmu_call(calls[i].function, found->total + 1, 1, 0,
				 PMU_HW_INSTRUCTIONS)
				.error);
}

/* Only the SBI can count its own calls. */
void check_unsupported_event(const void *subject)
{
	const struct counter_list *found = need_pmu();

	(void)subject;
	if (found && !found->programmable)
		check_skip("the hart has no programmable counter");
	else if (found)
		returns("config_matching", SBI_ERR_NOT_SUPPORTED,
			pmu_call(PMU_CONFIG_MATCHING, 0, found->programmable, 0,
				 PMU_FW_SET_TIMER)
				.error);
}

static bool starts(const struct counter *counter, int64_t value)
{
	return returns("start", SBI_SUCCESS, counter_start(counter, value));
}

static bool stops(const struct counter *counter)
{
	return returns("stop", SBI_SUCCESS, counter_stop(counter));
}

static bool runs(struct counter *counter, uint64_t event, uint64_t flags)
{
	return counter_need(counter, event, flags) &&
	       starts(counter, counter_far(counter));
}

void check_already(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (runs(&counter, PMU_HW_INSTRUCTIONS, 0) &&
	    returns("a second start", SBI_ERR_ALREADY_STARTED,
		    counter_start(&counter, counter_far(&counter))) &&
	    stops(&counter))
		returns("a second stop", SBI_ERR_ALREADY_STOPPED,
			counter_stop(&counter));
}

static bool advances(const struct counter *counter)
{
	int64_t before = counter_read(counter), after;

	user_spin_for(pace.period);
	after = counter_read(counter);
	return after > before || check_fail("a started counter that advances",
					    "counter %lu at %ld, then at %ld",
					    counter->index, before, after);
}

void check_start(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (runs(&counter, PMU_HW_INSTRUCTIONS, 0))
		advances(&counter);
}

void check_stop(const void *subject)
{
	int64_t running, first, second;
	struct counter counter;

	(void)subject;
	if (!runs(&counter, PMU_HW_INSTRUCTIONS, 0))
		return;
	user_spin_for(pace.period);
	running = counter_read(&counter) - counter_far(&counter);
	if (!stops(&counter))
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
void check_initial_value(const void *subject)
{
	static const int64_t quarters[] = { 2, 4, 1 };
	struct counter counter;

	(void)subject;
	if (!counter_need(&counter, PMU_HW_INSTRUCTIONS, 0))
		return;
	for (size_t i = 0; i < COUNT_OF(quarters); i++) {
		int64_t quarter = -(counter_far(&counter) / 4);
		int64_t value = -quarter * quarters[i], seen;

		if (!starts(&counter, value))
			return;
		seen = counter_read(&counter);
		if (seen < value || seen >= value + quarter / 2)
			check_fail("counting on from the initial value",
				   "%ld after a start at %ld", seen, value);
		stops(&counter);
	}
}

/* Both count, and stopping one leaves the other running. */
void check_two_counters(const void *subject)
{
	struct counter instructions, cycles;

	(void)subject;
	if (runs(&instructions, PMU_HW_INSTRUCTIONS, 0) &&
	    runs(&cycles, PMU_HW_CPU_CYCLES, 0) && advances(&instructions) &&
	    advances(&cycles) && stops(&instructions))
		advances(&cycles);
}

static void set_timer_repeatedly(void)
{
	for (int i = 0; i < TIMER_CALLS; i++)
		alarm_sbi_timer.cancel();
}

void check_firmware_counter(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (!alarm_open(&alarm_sbi_timer) ||
	    !counter_need(&counter, PMU_FW_SET_TIMER, 0) ||
	    !starts(&counter, FIRMWARE_START))
		return;
	set_timer_repeatedly();
	check_equal("count of set_timer calls", FIRMWARE_START + TIMER_CALLS,
		    (uint64_t)counter_read(&counter));
	stops(&counter);
	set_timer_repeatedly();
	check_equal("count while stopped", FIRMWARE_START + TIMER_CALLS,
		    (uint64_t)counter_read(&counter));
}

/* user_spin, in S-mode. */
static int supervisor_spin_for(uint64_t laps)
{
	__asm__ volatile("1: addi %0, %0, -1\n\tbnez %0, 1b" : "+r"(laps));
	return TRAP_DONE;
}

/*
 * The percentage of a loop that the counter sees, where instret sees all of it.
 * It is the least of several, since a stall can only add to it.
 */
static uint64_t share_of(const struct counter *counter, int (*spin)(uint64_t))
{
	uint64_t laps = FILTER_PERIODS * pace.period;
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < FILTER_MEASUREMENTS; i++) {
		int64_t count = -counter_read(counter);
		uint64_t all = -cpu_meter();

		spin(laps);
		all += cpu_meter();
		count += counter_read(counter);
		/* instret itself may be stopped. */
		if (!all)
			all = TRIAL_LAP * laps;
		least = smaller(least, (uint64_t)count * 100 / all);
	}
	return least;
}

/* An emulator may count host cycles, and run several laps in one. */
static bool counts_at_all(const struct counter *counter, int (*spin)(uint64_t))
{
	uint64_t laps = FILTER_PERIODS * pace.period;
	int64_t before = counter_read(counter);

	spin(laps);
	return counter_read(counter) - before >= (int64_t)laps / 8;
}

/* Changing modes counts a little in each, so the bounds are loose. */
static void check_filter(uint64_t flag, int (*inhibited)(uint64_t),
			 int (*counted)(uint64_t))
{
	struct counter counter;
	uint64_t share;

	if (!runs(&counter, PMU_HW_INSTRUCTIONS, flag))
		return;
	if (!counter_can_overflow())
		check_skip("no Sscofpmf extension");
	else if ((share = share_of(&counter, inhibited)) > MOST_INHIBITED)
		check_fail("no counting in the inhibited mode",
			   "%lu%% of a loop there", share);
	else if (!counts_at_all(&counter, counted))
		check_fail("counting in the other mode", "next to none");
}

void check_user_filter(const void *subject)
{
	(void)subject;
	check_filter(PMU_CFG_SET_UINH, user_spin_for, supervisor_spin_for);
}

void check_supervisor_filter(const void *subject)
{
	(void)subject;
	check_filter(PMU_CFG_SET_SINH, supervisor_spin_for, user_spin_for);
}
