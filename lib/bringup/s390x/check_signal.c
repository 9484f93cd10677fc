/* The orders of SIGNAL PROCESSOR, and what else one CPU does to another. */
#include "lib/base/bytes.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/s390x/checks.h"
#include "lib/bringup/user.h"

#define NO_SUCH_CPU 0xfffe
#define GLANCE_LAPS 64

/* What STORE STATUS AT ADDRESS stores. */
struct status_block {
	uint64_t floats[16];
	uint64_t general[16];
	uint64_t psw[2];
	uint64_t unused;
	uint32_t prefix;
	uint8_t more_unused[100];
	uint64_t control[16];
} __attribute__((aligned(512)));

static struct status_block block;

void check_sense(const void *subject)
{
	(void)subject;
	if (partner_start() && machine_accepts(partner.id, SIGP_SENSE, 0) &&
	    partner_stop())
		machine_responds(partner.id, SIGP_SENSE, 0, CC_STATUS_STORED,
				 STATUS_STOPPED);
}

void check_bad_orders(const void *subject)
{
	(void)subject;
	machine_responds(NO_SUCH_CPU, SIGP_SENSE, 0, CC_NOT_OPERATIONAL, 0);
	if (!partner_start())
		return;
	machine_responds(partner.id, SIGP_UNASSIGNED, 0, CC_STATUS_STORED,
			 STATUS_INVALID_ORDER);
	/* This one needs a stopped CPU. */
	machine_responds(partner.id, SIGP_STORE_STATUS_AT_ADDRESS,
			 (uintptr_t)&block, CC_STATUS_STORED,
			 STATUS_INCORRECT_STATE);
}

struct signal {
	uint64_t mask;
	uint64_t code; /* 0 if none has come */
	uint64_t sender;
};

static void take_signal(void *argument)
{
	struct signal *signal = argument;

	hardware_enable(signal->mask, true);
	signal->code = user_spin_for(GLANCE_LAPS) == TRAP_INTERRUPT ?
			       machine_interrupt_cause() :
			       0;
	signal->sender = *(uint16_t *)hardware_lowcore(LOWCORE_EXTERNAL_CPU);
	hardware_enable(signal->mask, false);
}

/* It must have waited behind its mask, come once, and name its sender. */
static void expect_signal(uint64_t mask, uint64_t code)
{
	struct signal signal = { .mask = mask };

	nap_until(&partner.nap,
		  !partner_do(take_signal, &signal) || signal.code);
	if (check_equal("on the other CPU, interruption code", code,
			signal.code) &&
	    check_equal("sender's address", partner.own_id, signal.sender) &&
	    partner_do(take_signal, &signal))
		check_equal("no second interruption, so code", 0, signal.code);
	take_signal(&signal);
	check_equal("no interruption on the sender, so code", 0, signal.code);
}

void check_external_call(const void *subject)
{
	(void)subject;
	if (!partner_start() ||
	    !machine_accepts(partner.id, SIGP_EXTERNAL_CALL, 0))
		return;
	machine_responds(partner.id, SIGP_EXTERNAL_CALL, 0, CC_STATUS_STORED,
			 STATUS_EXTERNAL_CALL_PENDING);
	expect_signal(CR0_EXTERNAL_CALL, EXTERNAL_CALL);
}

void check_emergency_signal(const void *subject)
{
	(void)subject;
	if (partner_start() &&
	    machine_accepts(partner.id, SIGP_EMERGENCY_SIGNAL, 0))
		expect_signal(CR0_EMERGENCY_SIGNAL, EXTERNAL_EMERGENCY_SIGNAL);
}

/* A stopped CPU does nothing, and goes on where it was once it is started. */
void check_stop_and_start(const void *subject)
{
	(void)subject;
	if (!partner_start() || !machine_accepts(partner.id, SIGP_STOP, 0))
		return;
	if (!nap_until(&partner.nap, machine_is_stopped(partner.id))) {
		check_fail("a CPU in the stopped state", "one that runs on");
		return;
	}
	partner_post(partner_do_nothing, NULL);
	nap_take(&partner.nap);
	nap_take(&partner.nap);
	if (partner_is_done())
		check_fail("no work from a stopped CPU", "a job done");
	machine_accepts(partner.id, SIGP_START, 0);
	partner_wait();
}

static void describe_self(void *argument)
{
	struct status_block *own = argument;

	__asm__ volatile("stpx %0\n\tstctg 1, 1, %1"
			 : "=Q"(own->prefix), "=Q"(own->control[1]));
}

void check_store_status(const void *subject)
{
	static struct status_block own;

	(void)subject;
	memset(&block, 0, sizeof(block));
	if (!partner_start() || !partner_do(describe_self, &own) ||
	    !partner_stop() ||
	    !machine_accepts(partner.id, SIGP_STORE_STATUS_AT_ADDRESS,
			     (uintptr_t)&block))
		return;
	/* It is busy until the order is complete. */
	nap_until(&partner.nap, machine_is_stopped(partner.id));
	check_equal("stored prefix", own.prefix, block.prefix);
	check_equal("stored control register 1", own.control[1],
		    block.control[1]);
}

static void purge(void *unused)
{
	(void)unused;
	hardware_purge();
}

void check_purge(const void *subject)
{
	(void)subject;
	if (partner_start())
		check_fence("COMPARE AND SWAP AND PURGE", true, purge, NULL);
}
