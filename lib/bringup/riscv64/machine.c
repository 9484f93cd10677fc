/* The machine's state between checks, and starting and stopping harts. */
#include "lib/bringup/machine.h"

#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define SBI_EXT_HSM 0x48534d
#define HSM_HART_START 0

#define SCAUSE_CODE(cause) ((cause) << 1 >> 1)
#define CAUSE_LOAD_PAGE_FAULT 13

/* In start.S. */
void machine_entry(void);

/* Where _start sends a hart, if anywhere. It looks before .bss is cleared. */
struct machine_start *machine_detour __attribute__((section(".data")));

static struct machine_start detour, *intended;

bool machine_runs_safely(void (*function)(void *))
{
	struct context probe;

	return context_call(&probe, function, NULL, NULL) == TRAP_DONE;
}

void machine_reset(void)
{
	machine_detour = NULL;
	hardware_enable(UINT64_MAX, false);
	hardware_permit_user_memory(false);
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
		check_equal("cause", CAUSE_LOAD_PAGE_FAULT,
			    context_take_fault(&context).code);
}

/* A race cannot be a strict erratum, so where it is known it is only noted. */
static void from_boot_entry(struct machine_start *unused)
{
	(void)unused;
	if (machine_has_start_race)
		check_note(
			"it began at the boot entry, as OpenSBI 1.1 sometimes has it");
	else
		check_fail("the hart at its start address",
			   "the hart at the boot entry");
	intended->function(intended);
}

bool machine_start_cpu(uint64_t id, struct machine_start *start)
{
	int64_t error;

	if (!sbi_has(SBI_EXT_HSM))
		return check_skip("the SBI has no HSM extension");
	counter_forget();
	intended = start;
	detour = (struct machine_start){ start->stack_end, from_boot_entry };
	machine_detour = &detour;
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	error = hardware_call(SBI_EXT_HSM, HSM_HART_START, id,
			      (uintptr_t)machine_entry, (uintptr_t)start)
			.error;
	return !error ||
	       check_fail("SBI_SUCCESS from hart_start", "error %ld", error);
}

void machine_idle(void)
{
	__asm__ volatile("wfi" : : : "memory");
}

void machine_park(void)
{
	csr_write(sie, 0);
	for (;;)
		machine_idle();
}
