/* Setting up s390x's contexts, and reading their system calls. */
#include "arch/context.h"

#include "arch/s390x/lowcore.h"
#include "arch/units.h"
#include "lib/base/bytes.h"

#define SAVE_AREA 160
#define SVC_LENGTH 2

/* In trap.S. */
extern const uint8_t context_root_return[];

const uint8_t context_breakpoint[2] = { 0x00, 0x01 }; /* no instruction */

void context_init(struct context *context, uint64_t pc, uint64_t sp)
{
	memset(context, 0, sizeof(*context));
	context->status = PSW_DAT | PSW_EXTERNAL | PSW_PROBLEM | PSW_64BIT;
	context->regs.pc = pc;
	context->regs.reg[CPU_SP] = sp;
}

void context_init_supervisor(struct context *context, void (*function)(void *),
			     void *argument, void *stack_end)
{
	uint64_t *save_area = (uint64_t *)((uintptr_t)stack_end - SAVE_AREA);

	save_area[0] = 0; /* the backchain */
	context_init(context, (uintptr_t)function, (uintptr_t)save_area);
	context->status = PSW_EXTERNAL | PSW_64BIT;
	context->regs.reg[CPU_ARGUMENT] = (uintptr_t)argument;
	context->regs.reg[CPU_LINK] = (uintptr_t)context_root_return;
}

bool context_take_pause(struct context *context, int trap)
{
	(void)context;
	return trap == TRAP_SYSCALL;
}

uint64_t context_take_syscall(struct context *context)
{
	uint64_t number = CAUSE_CODE(context->cause);

	return number ? number : context->regs.reg[1];
}

void context_repeat_syscall(struct context *context)
{
	context->regs.pc -= SVC_LENGTH;
}

void context_set_tls(struct context *context, struct context_units *units,
		     uint64_t pointer)
{
	(void)context;
	units->access[0] = (uint32_t)(pointer >> 32);
	units->access[1] = (uint32_t)pointer;
}
