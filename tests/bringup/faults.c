/* Faults in traps and paging, on both ISAs. */
#include "tests/bringup/faults.h"

#include "boot/options.h"
#include "drivers/platform.h"
#include "drivers/trial.h"
#include "lib/base/bytes.h"
#include "lib/base/layout.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/user.h"

#define CLOBBERED_REGISTER 9
#define LOST_ARMING 3
#define LINGERING_TRAPS 5

WRAP(context_run);
WRAP(machine_idle);
WRAP(mmu_map);
WRAP(platform_write);
WRAP(trial_run);

static const char *chosen = "";
static unsigned int armings;

BOOT_KEY(fault_key, "fault", .text = &chosen);

bool fault(const char *name)
{
	return strcmp(chosen, name) == 0;
}

bool fault_loses(void)
{
	return fault("lossy") && ++armings == LOST_ARMING;
}

bool fault_on_other_cpu(const char *name)
{
	return fault(name) &&
	       (uintptr_t)__builtin_frame_address(0) > (uintptr_t)firmware_end;
}

uint64_t __wrap_machine_idle(void)
{
	if (fault("idle-traps"))
		__builtin_trap();
	if (fault_on_other_cpu("sleeps-on"))
		machine_park();
	return __real_machine_idle();
}

/* No fault, for the other modes: an interrupt may outlast its disarming. */
int __wrap_trial_run(uint64_t laps)
{
	static int left;
	int trap;

	if (left && left--)
		return TRAP_INTERRUPT;
	trap = __real_trial_run(laps);
	if (trap == TRAP_INTERRUPT && fault("lingering"))
		left = LINGERING_TRAPS;
	return trap;
}

void __wrap_platform_write(const char *text, size_t size)
{
	armings = 0;
	__real_platform_write(text, size);
}

void fault_clobber(const uint8_t *load)
{
	struct context context;

	user_start(&context, load, USER_STACK);
	for (const struct alarm *const *each = alarm_table; *each; each++)
		(*each)->enable(false);
	__real_context_run(&context);
}

static void spoil_interrupt(struct context *context)
{
	if (fault("clobber-general"))
		context->regs.reg[CLOBBERED_REGISTER] ^= 1;
	/* The pc of one moment, with the registers of another. */
	if (fault("mixed-sample") &&
	    context->regs.pc >= user_address(graph_leaf))
		context->regs.pc = user_address(graph_after_left_leaf);
	fault_after_interrupt();
}

int __wrap_context_run(struct context *context)
{
	int trap;

	while (fault("hang") && context->regs.pc == user_address(user_poll))
		;
	fault_before_entry(context);
	trap = __real_context_run(context);
	if (trap == TRAP_INTERRUPT)
		spoil_interrupt(context);
	if (trap == TRAP_FAULT)
		fault_after_exception(context);
	/* The instruction after the faulting one has been done too. */
	if (trap == TRAP_FAULT && fault("imprecise") &&
	    *user_argument(context, 1) == 1)
		*user_argument(context, 1) += 2;
	if (trap == TRAP_SYSCALL && fault("syscall-pc"))
		context->regs.pc += 2;
	return trap;
}

bool __wrap_mmu_map(struct mmu_space *space, uint64_t address, void *page,
		    unsigned int access)
{
	if (fault("no-protection"))
		access = MMU_READ | MMU_WRITE | MMU_EXECUTE;
	if (fault("stale-mapping") && address == USER_LATE)
		return true;
	if (fault("aliased-hole") && address == USER_DATA)
		__real_mmu_map(space, USER_HOLE, page, access);
	return __real_mmu_map(space, address, page, access);
}
