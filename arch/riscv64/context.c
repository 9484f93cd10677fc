/* The meaning of riscv64's traps. */
#include "arch/context.h"

#include "lib/base/bytes.h"

#define TP 4
#define A7 17
#define ECALL_LENGTH 4
#define FIRST_PAGE_FAULT 12
#define SSTATUS_SPIE 0x20
#define SSTATUS_SPP 0x100

/* In trap.S. */
extern const uint8_t context_root_return[];

const uint8_t context_breakpoint[2] = { 0x02, 0x90 }; /* c.ebreak */

void context_init(struct context *context, uint64_t pc, uint64_t sp)
{
	memset(context, 0, sizeof(*context));
	context->regs.pc = pc;
	context->regs.reg[CPU_SP] = sp;
}

void context_init_supervisor(struct context *context, void (*function)(void *),
			     void *argument, void *stack_end)
{
	context_init(context, (uintptr_t)function, (uintptr_t)stack_end);
	context->status = SSTATUS_SPP | SSTATUS_SPIE;
	context->regs.reg[CPU_ARGUMENT] = (uintptr_t)argument;
	context->regs.reg[CPU_LINK] = (uintptr_t)context_root_return;
}

/* An ecall would go to the SBI, so a pause is a breakpoint. */
bool context_take_pause(struct context *context, int trap)
{
	if (trap != TRAP_FAULT || context->regs.pc != (uintptr_t)context_pause)
		return false;
	context->regs.pc += sizeof(context_breakpoint);
	return true;
}

uint64_t context_take_syscall(struct context *context)
{
	context->regs.pc += ECALL_LENGTH;
	return context->regs.reg[A7];
}

void context_repeat_syscall(struct context *context)
{
	context->regs.pc -= ECALL_LENGTH;
}

void context_set_tls(struct context *context, struct context_units *units,
		     uint64_t pointer)
{
	(void)units;
	context->regs.reg[TP] = pointer;
}

struct context_fault context_take_fault(struct context *context)
{
	/* Indexed by scause. */
	static const struct {
		const char *name;
		bool has_address;
		enum context_signal signal;
	} causes[] = {
		[0] = { "instruction address misaligned", true,
			CONTEXT_SIGBUS },
		[1] = { "instruction access fault", true, CONTEXT_SIGSEGV },
		[2] = { "illegal or privileged instruction", false,
			CONTEXT_SIGILL },
		[3] = { "breakpoint", false, CONTEXT_SIGTRAP },
		[4] = { "load address misaligned", true, CONTEXT_SIGBUS },
		[5] = { "load access fault", true, CONTEXT_SIGSEGV },
		[6] = { "store address misaligned", true, CONTEXT_SIGBUS },
		[7] = { "store access fault", true, CONTEXT_SIGSEGV },
		[12] = { "instruction page fault", true, CONTEXT_SIGSEGV },
		[13] = { "load page fault", true, CONTEXT_SIGSEGV },
		[15] = { "store page fault", true, CONTEXT_SIGSEGV },
	};
	struct context_fault fault = {
		.name = "unknown exception",
		.code = context->cause,
		.address = context->address,
		.signal = CONTEXT_SIGILL,
		.signal_code = 1, /* ILL_ILLOPC, TRAP_BRKPT or BUS_ADRALN */
		.resume = context->regs.pc,
		.repeatable = context->cause < FIRST_PAGE_FAULT,
	};

	if (fault.code < COUNT_OF(causes) && causes[fault.code].name) {
		fault.name = causes[fault.code].name;
		fault.has_address = causes[fault.code].has_address;
		fault.signal = causes[fault.code].signal;
	}
	return fault;
}
