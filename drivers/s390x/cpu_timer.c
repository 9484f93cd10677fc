/*
 * The CPU timer counts down at the TOD clock's rate, and asks for an external
 * interruption when it goes negative. QEMU has no CPU-measurement facility, so
 * this is the only source.
 */
#include "arch/context.h"
#include "drivers/source_driver.h"

#define FAR_AWAY (UINT64_C(1) << 56) /* 200 days */

static void timer_arm(uint64_t ticks)
{
	__asm__ volatile("spt %0" : : "Q"(ticks));
}

static void accept_pending(void *unused)
{
	(void)unused;
	cpu_allow_interrupts();
}

static void timer_disarm(void)
{
	struct context context;

	/* QEMU keeps an expired timer's interruption until it is taken. */
	timer_arm(FAR_AWAY);
	while (context_call(&context, accept_pending, NULL, NULL) != TRAP_DONE)
		;
}

static void set_comparator(uint64_t ticks)
{
	uint64_t deadline = cpu_meter() + ticks;

	__asm__ volatile("sckc %0" : : "Q"(deadline));
}

static const char *timer_open(uint64_t *hz)
{
	*hz = CPU_TOD_HZ;
	set_comparator(FAR_AWAY);
	return NULL;
}

static const struct source_driver cpu_timer = {
	.name = "cpu-timer",
	.event = "timer",
	.stands_in = true,
	.open = timer_open,
	.read = cpu_meter,
	.arm = timer_arm,
	.disarm = timer_disarm,
	.set_alarm = set_comparator,
};

const struct source_driver *const source_drivers[] = { &cpu_timer, NULL };
