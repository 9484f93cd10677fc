/*
 * Runs the checks on one CPU after another. Each starts the next, waits until that
 * runs, and halts. So nothing here needs a lock, and no CPU depends on being woken
 * by another. The checks that need two CPUs borrow the next one as a partner.
 */
#include "lib/bringup/bringup.h"

#include "lib/base/bytes.h"
#include "lib/base/layout.h"
#include "lib/base/pool.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/errata.h"
#include "lib/bringup/handover.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/pattern.h"
#include "lib/bringup/tap.h"
#include "lib/bringup/user.h"

const struct bringup_config *bringup_config;

static struct expectation *rules; /* one for each check */

static uint64_t
	unused_bytes; /* between the firmware and an initrd below the pool */

static struct {
	uint64_t id[BRINGUP_MAX_CPUS]; /* the boot CPU's comes first */
	size_t found;
	size_t count; /* to be checked */
	size_t usable; /* as partners */
	size_t current;
	char label[32];
} cpus;

static bool is_chosen(const struct check *check)
{
	return (!bringup_config->filter ||
		pattern_matches(bringup_config->filter, check->name)) &&
	       !(bringup_config->skip &&
		 pattern_matches(bringup_config->skip, check->name));
}

static uint64_t count_chosen(void)
{
	uint64_t count = 0;

	for (const struct check *check = check_table; check->name; check++)
		count += is_chosen(check);
	return count;
}

static void call_check(void *subject)
{
	const struct check *check = subject;

	check->run(check->subject);
}

static void call_reset(void *unused)
{
	(void)unused;
	machine_reset();
}

static void reset(void)
{
	struct context guard;

	context_call(&guard, call_reset, NULL, NULL);
}

static struct expectation expect(const struct check *check)
{
	struct expectation expectation = rules[check - check_table];

	if (bringup_config->require &&
	    pattern_matches(bringup_config->require, check->name))
		expectation.required = "a check that runs, as it is required";
	/* The boot CPU has no start to check. */
	if (check == check_table && !cpus.current)
		return (struct expectation){ 0 };
	return expectation;
}

static void end_check(const struct check *check)
{
	struct expectation expectation = expect(check);

	tap_end(&expectation, bringup_config->strict);
}

static void run_check(const struct check *check)
{
	struct expectation expectation = expect(check);
	struct context guard;

	tap_begin(cpus.label, check);
	reset(); /* printing may have unmasked something */
	if (expectation.is_race && !bringup_config->strict)
		check_skip("%s", expectation.defect);
	else
		user_expect(&guard,
			    context_call(&guard, call_check, (void *)check,
					 NULL),
			    TRAP_DONE);
	reset();
	tap_end(&expectation, bringup_config->strict);
}

/* The table's first check is this one. */
void check_cpu_start(const void *subject)
{
	(void)subject;
	if (!cpus.current)
		check_skip("the boot CPU");
}

static void check_this_cpu(void)
{
	report_print("# %spaging\n", cpus.label);
	if (!cpus.current)
		user_create();
	user_activate();
	report_print("# %scalibration\n", cpus.label);
	reset();
	if (!cpus.current) {
		alarm_set_pace(bringup_config->quick, bringup_config->patience);
		errata_apply(rules);
		user_activate();
	}
	reset();
	alarm_calibrate();
	partner_choose(cpus.id[cpus.current],
		       cpus.id[(cpus.current + 1) % cpus.usable]);
	/* Another CPU has passed the first check by getting here. */
	for (const struct check *check = check_table + (cpus.current ? 1 : 0);
	     check->name; check++)
		if (is_chosen(check))
			run_check(check);
	partner_dismiss();
}

static void select_cpu(size_t index)
{
	cpus.current = index;
	if (cpus.count > 1 && index < cpus.found)
		tap_format(cpus.label, sizeof(cpus.label), "cpu%lu ",
			   cpus.id[index]);
	else if (cpus.count > 1)
		tap_format(cpus.label, sizeof(cpus.label), "missing-cpu ");
}

static void skip_checks(const struct check *first, const char *reason)
{
	for (const struct check *check = first; check->name; check++) {
		if (is_chosen(check)) {
			tap_begin(cpus.label, check);
			check_skip("%s", reason);
			tap_end(&(struct expectation){ 0 }, false);
		}
	}
}

static _Noreturn void take_over(void);

static void start_cpu(void *unused)
{
	(void)unused;
	if (cpus.current < cpus.found)
		handover(cpus.id[cpus.current], take_over);
	else
		check_fail("as many CPUs as were asked for", "only %lu",
			   cpus.found);
}

static bool check_other_cpus(void)
{
	while (cpus.current + 1 < cpus.count) {
		struct context guard;

		select_cpu(cpus.current + 1);
		tap_begin(cpus.label, check_table);
		reset();
		/* This returns only if the CPU does not start. */
		user_expect(&guard, context_call(&guard, start_cpu, NULL, NULL),
			    TRAP_DONE);
		reset();
		end_check(check_table);
		skip_checks(check_table + 1, "the CPU did not start");
	}
	report_print("# memory used: %lu KB\n",
		     ((uintptr_t)pool_next() - (uintptr_t)firmware_text -
		      unused_bytes) /
			     1024);
	return tap_summarize();
}

static void take_over(void)
{
	end_check(check_table);
	check_this_cpu();
	report_stop(check_other_cpus());
}

static void find_cpus(const struct platform *platform)
{
	cpus.id[0] = platform->boot_cpu;
	cpus.found = 1 + machine_other_cpus(platform, cpus.id + 1,
					    BRINGUP_MAX_CPUS - 1);
	cpus.count = bringup_config->quick ? 1 : cpus.found;
	cpus.usable = bringup_config->cpus ? cpus.found : cpus.count;
	if (bringup_config->cpus)
		cpus.count = bringup_config->cpus;
	if (cpus.found > 1 || cpus.count > 1)
		report_print("# CPUs: %lu found, %lu to check\n", cpus.found,
			     cpus.count);
}

static bool list(void)
{
	tap_plan(count_chosen(), false);
	skip_checks(check_table, RULES_ONLY_LISTED);
	return tap_summarize();
}

bool bringup_run(const struct platform *platform,
		 const struct bringup_config *config)
{
	uint64_t chosen;

	bringup_config = config;
	report_print("# framewalk bringup on %s\n", CPU_NAME);
	if (bringup_config->list)
		return list();
	machine_identify(platform);
	find_cpus(platform);
	rules = rules_read((const char *)platform->initrd.low,
			   platform->initrd.high - platform->initrd.low);
	if (platform->initrd.low > (uintptr_t)firmware_end &&
	    platform->initrd.high <= (uintptr_t)pool_next())
		unused_bytes = platform->initrd.low - (uintptr_t)firmware_end;
	chosen = count_chosen();
	if (!chosen) {
		tap_plan(0, false);
		return tap_summarize();
	}
	/* No other check can run on a CPU without starting it. */
	tap_plan(chosen * cpus.count +
			 (is_chosen(check_table) ? 0 : cpus.count - 1),
		 config->quick && platform->has_slow_console);
	select_cpu(0);
	check_this_cpu();
	return check_other_cpus();
}
