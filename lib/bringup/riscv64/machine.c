/* The machine's state between checks, and starting and stopping harts. */
#include "lib/bringup/machine.h"

#include "lib/bringup/errata.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/riscv64/probe.h"

#define SCAUSE_CODE(cause) ((cause) << 1 >> 1)
#define SCOUNTEREN_CY_TM_IR 0x7

#define START_OPAQUE UINT64_C(0x0123456789abcdef)
#define RESUME_OPAQUE UINT64_C(0xfedcba9876543210)

/* Whether _start sends a hart to start.S. It looks before .bss is cleared. */
bool machine_starts_harts __attribute__((section(".data")));

/* start.S takes it, and passes it on with what the SBI has given the hart. */
struct machine_start *machine_awaited;
void machine_arrive(uint64_t id, uint64_t opaque, bool at_boot_entry,
		    uint64_t satp, uint64_t sstatus,
		    struct machine_start *start);

/* The last hart that was asked to start. */
static struct {
	uint64_t id, opaque;
	struct machine_start *start;
} last;

bool machine_runs_safely(void (*function)(void *))
{
	struct context probe;

	return context_call(&probe, function, NULL, NULL) == TRAP_DONE;
}

void machine_reset(void)
{
	sse_reset();
	hardware_enable(UINT64_MAX, false);
	hardware_permit_user_memory(false);
	hardware_clear_pending(IRQ_BIT(IRQ_SOFTWARE));
	csr_write(scounteren, SCOUNTEREN_CY_TM_IR);
	counter_release();
}

uint64_t machine_interrupt_cause(void)
{
	return SCAUSE_CODE(csr_read(scause));
}

static int call_copy(struct context *context)
{
	return context_call(context, (void (*)(void *))(uintptr_t)user_copy,
			    user_argument(context, 0), NULL);
}

int machine_run_privileged(struct context *context)
{
	hardware_permit_user_memory(true);
	return call_copy(context);
}

/* Without sstatus.SUM, even a good user page is closed to the supervisor. */
void check_closed_user_memory(const void *subject)
{
	struct context context;

	(void)subject;
	user_start(&context, user_copy, USER_DATA);
	*user_argument(&context, 1) = USER_DATA;
	*user_argument(&context, 2) = 1;
	if (user_expect(&context, call_copy(&context), TRAP_FAULT))
		check_equal("cause", CAUSE_LOAD_PAGE,
			    context_take_fault(&context).code);
}

/*
 * Until 1.3, OpenSBI lets a hart go before it has stored the address and the
 * argument. A race cannot be a strict erratum, so there it is only noted.
 */
void machine_arrive(uint64_t id, uint64_t opaque, bool at_boot_entry,
		    uint64_t satp, uint64_t sstatus,
		    struct machine_start *start)
{
	bool has_race = errata_platform.opensbi &&
			errata_platform.opensbi < ERRATA_VERSION(1, 3);

	if (has_race && (at_boot_entry || opaque != last.opaque))
		check_note(
			"it began %s, as OpenSBI before 1.3 sometimes has it",
			at_boot_entry ? "at the boot entry" : "with an old a1");
	else if (at_boot_entry)
		check_fail("the hart at its start address",
			   "the hart at the boot entry");
	else
		check_equal("in the hart's a1, the opaque value", last.opaque,
			    opaque);
	check_equal("in the hart's a0, its id", last.id, id);
	check_equal("in the hart's satp,", 0, satp);
	check_equal("in the hart's sstatus.SIE,", 0, sstatus & SSTATUS_SIE);
	start->function(start);
}

static int64_t send_to_entry(uint64_t function, uint64_t first, uint64_t opaque)
{
	last.opaque = opaque;
	machine_starts_harts = true;
	__atomic_store_n(&machine_awaited, last.start, __ATOMIC_SEQ_CST);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	return hardware_call(SBI_EXT_HSM, function, first,
			     (uintptr_t)machine_entry, opaque)
		.error;
}

bool machine_can_start_cpus(void)
{
	return call_need(SBI_EXT_HSM, "HSM");
}

bool machine_start_cpu(uint64_t id, struct machine_start *start)
{
	counter_forget();
	last.id = id;
	last.start = start;
	return call_succeeds("hart_start",
			     send_to_entry(HSM_HART_START, id, START_OPAQUE));
}

int64_t machine_suspend(void)
{
	return send_to_entry(HSM_HART_SUSPEND, HSM_NON_RETENTIVE,
			     RESUME_OPAQUE);
}

bool machine_partner_sends(void)
{
	return errata_platform.qemu == ERRATA_VERSION(7, 2) && pace.steady &&
	       partner.id > partner.own_id;
}

bool machine_is_stopped(uint64_t id)
{
	return hardware_call(SBI_EXT_HSM, HSM_HART_GET_STATUS, id).value ==
	       HSM_STOPPED;
}

uint64_t machine_idle(void)
{
	uint64_t pending, cause = 0;

	__asm__ volatile("wfi" : : : "memory");
	for (pending = hardware_pending() & hardware_enabled(); pending > 1;
	     pending >>= 1)
		cause++;
	return cause;
}

void machine_park(void)
{
	csr_write(sie, 0);
	hardware_call(SBI_EXT_HSM, HSM_HART_STOP, 0);
	for (;;)
		__asm__ volatile("wfi");
}
