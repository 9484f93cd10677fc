/* What two CPUs must do together, on either ISA. */
#include "lib/bringup/check.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/user.h"

#define RESTARTS 2

/* The partner sleeps, and finds a job only when its timer wakes it. */
void check_own_timer(const void *subject)
{
	(void)subject;
	if (!partner_start())
		return;
	nap_take(&partner.nap);
	partner_post(partner_do_nothing, NULL);
	if (!nap_until(&partner.nap, partner_is_done()))
		partner_lose("the other CPU's waking by a timer of its own");
}

void check_restart(const void *subject)
{
	(void)subject;
	for (int i = 0; i < RESTARTS && partner_start(); i++) {
		if (machine_is_stopped(partner.id))
			check_fail("a started CPU that is reported as running",
				   "CPU %lu reported as stopped", partner.id);
		if (!partner_stop())
			return;
	}
}

static void read_clock(void *reading)
{
	*(uint64_t *)reading = partner.nap.timer->read();
}

/* Samples from several CPUs can be merged only if their clocks agree. */
void check_common_clock(const void *subject)
{
	uint64_t before, theirs, after, slack;

	(void)subject;
	if (!partner_start())
		return;
	if (!partner.nap.timer) {
		check_skip("no timer works");
		return;
	}
	slack = partner.nap.timer->resolution + 1;
	read_clock(&before);
	if (!partner_do(read_clock, &theirs))
		return;
	read_clock(&after);
	if (theirs + slack < before || theirs > after + slack)
		check_fail("the other CPU's reading between two of ours",
			   "0x%lx, against 0x%lx and 0x%lx", theirs, before,
			   after);
}

static void load_moving_page(void *value)
{
	struct context context;

	user_start(&context, user_load, USER_MOVING);
	user_expect(&context, context_run(&context), TRAP_SYSCALL);
	*(uint64_t *)value = *user_argument(&context, 2);
}

static void reload(void *value)
{
	user_activate();
	load_moving_page(value);
}

bool check_fence(const char *name, bool other, void (*fence)(void *),
		 void *argument)
{
	uint64_t seen;

	*(uint64_t *)user_memory(USER_DATA) = USER_DATA;
	*(uint64_t *)user_memory(USER_READ_ONLY) = USER_READ_ONLY;
	user_map(USER_MOVING, user_memory(USER_DATA), MMU_READ);
	if (!partner_or_self(other, reload, &seen))
		return false;
	user_map(USER_MOVING, user_memory(USER_READ_ONLY), MMU_READ);
	if (!partner_or_self(other, load_moving_page, &seen))
		return false;
	if (seen == USER_READ_ONLY)
		return check_skip("the CPU keeps no old translation to drop");
	fence(argument);
	return partner_or_self(other, load_moving_page, &seen) &&
	       (seen == USER_READ_ONLY ||
		check_fail("a load from the newly mapped page",
			   "one from the old page, after %s", name));
}
