/* Counting in some privilege modes only. */
#include "drivers/trial.h"
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define FILTER_MEASUREMENTS 3
#define FILTER_PERIODS 4
#define MOST_INHIBITED 25 /* percent */
#define MACHINE_CALLS 8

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

static bool runs_filtered(struct counter *counter, uint64_t flags)
{
	return counter_need(counter, PMU_HW_INSTRUCTIONS, flags) &&
	       (counter_can_overflow() ||
		check_skip("no Sscofpmf extension")) &&
	       counter_runs(counter);
}

/* Changing modes counts a little in each, so the bounds are loose. */
static void check_filter(uint64_t flag, int (*inhibited)(uint64_t),
			 int (*counted)(uint64_t))
{
	struct counter counter;
	uint64_t share;

	if (!runs_filtered(&counter, flag))
		return;
	if ((share = share_of(&counter, inhibited)) > MOST_INHIBITED)
		check_fail("no counting in the inhibited mode",
			   "%lu%% of a loop there", share);
	else if (!counts_at_all(&counter, counted))
		check_fail("counting in the other mode", "next to none");
}

void check_user_filter(const void *subject)
{
	(void)subject;
	check_filter(PMU_CFG_SET_UINH, user_spin_for,
		     counter_spin_in_supervisor);
}

void check_supervisor_filter(const void *subject)
{
	(void)subject;
	check_filter(PMU_CFG_SET_SINH, counter_spin_in_supervisor,
		     user_spin_for);
}

/* Nearly all of a call's instructions are the SBI's. */
static int call_repeatedly(uint64_t laps)
{
	(void)laps;
	for (int i = 0; i < MACHINE_CALLS; i++)
		sbi_has(SBI_EXT_PMU);
	return TRAP_DONE;
}

void check_machine_filter(const void *subject)
{
	(void)subject;
	check_filter(PMU_CFG_SET_MINH | PMU_CFG_SET_SINH, call_repeatedly,
		     user_spin_for);
}

/* No guest runs here, so these flags must change nothing. */
void check_guest_filter(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (runs_filtered(&counter, PMU_CFG_SET_VUINH | PMU_CFG_SET_VSINH) &&
	    !(counts_at_all(&counter, user_spin_for) &&
	      counts_at_all(&counter, counter_spin_in_supervisor)))
		check_fail("counting outside guests, with VUINH and VSINH",
			   "next to none in user or supervisor mode");
}
