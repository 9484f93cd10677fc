#include "lib/bringup/partner.h"

#include "lib/base/pool.h"
#include "lib/bringup/check.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/user.h"

#define STACK_SIZE (16 * 1024)

struct partner partner;

static enum {
	STOPPED,
	RUNNING,
	LOST
} state;
static struct machine_start start;

/* The partner clears `job` when it is done. */
static void (*job)(void *);
static void *job_argument;

static void set_job(void (*next)(void *))
{
	__atomic_store_n(&job, next, __ATOMIC_SEQ_CST);
}

bool partner_is_done(void)
{
	return !__atomic_load_n(&job, __ATOMIC_SEQ_CST);
}

/* Its arrival ends the job under way: a start, or a suspension that loses all. */
static void serve(struct machine_start *unused)
{
	const struct nap nap = partner.nap;

	(void)unused;
	for (const struct alarm *const *each = alarm_table; *each; each++)
		(*each)->enable(false);
	user_activate();
	for (;;) {
		struct context guard;

		set_job(NULL);
		while (partner_is_done())
			nap_take(&nap);
		user_expect(&guard,
			    context_call(&guard, job, job_argument, NULL),
			    TRAP_DONE);
	}
}

void partner_choose(uint64_t own_id, uint64_t id)
{
	partner = (struct partner){ .own_id = own_id, .id = id };
	state = STOPPED;
}

void partner_post(void (*next)(void *), void *argument)
{
	job_argument = argument;
	set_job(next);
}

void partner_do_nothing(void *unused)
{
	(void)unused;
}

bool partner_lose(const char *expected)
{
	state = LOST;
	return check_fail(expected, "none from CPU %lu in %lu laps", partner.id,
			  partner.nap.patience);
}

bool partner_wait(void)
{
	return nap_until(&partner.nap, partner_is_done()) ||
	       partner_lose("an answer from the other CPU");
}

bool partner_do(void (*next)(void *), void *argument)
{
	partner_post(next, argument);
	return partner_wait();
}

bool partner_or_self(bool other, void (*next)(void *), void *argument)
{
	if (other)
		return partner_do(next, argument);
	next(argument);
	return true;
}

static void park(void *unused)
{
	(void)unused;
	machine_park();
}

static bool is_available(void)
{
	if (partner.id == partner.own_id)
		return check_skip("only one CPU");
	if (state == LOST)
		return check_skip("the other CPU is lost");
	if (state == STOPPED)
		partner.nap = nap_prepare();
	return machine_can_start_cpus();
}

/* The job stays posted, so that partner_start() can wait for its end. */
bool partner_stop(void)
{
	if (!is_available())
		return false;
	partner_post(park, NULL);
	if (!nap_until(&partner.nap, machine_is_stopped(partner.id)))
		return partner_lose("a report that the other CPU has stopped");
	state = STOPPED;
	return true;
}

bool partner_start(void)
{
	if (state == RUNNING)
		return true;
	if (!partner_stop())
		return false;
	if (!start.stack_end)
		start = (struct machine_start){
			(uint8_t *)pool_take(STACK_SIZE) + STACK_SIZE, serve
		};
	state = machine_start_cpu(partner.id, &start) ? RUNNING : LOST;
	return state == RUNNING && partner_wait();
}

void partner_dismiss(void)
{
	if (state == RUNNING)
		partner_stop();
	/* One that is lost may come back, and must not share its stack. */
	if (state == LOST)
		start.stack_end = NULL;
}
