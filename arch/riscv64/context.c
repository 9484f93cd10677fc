/* The meaning of riscv64's traps. */
#include "arch/context.h"

#include "lib/base/bytes.h"

#define A7 17
#define ECALL_LENGTH 4

void context_init(struct context *context, uint64_t pc, uint64_t sp)
{
	memset(context, 0, sizeof(*context));
	context->regs.pc = pc;
	context->regs.reg[CPU_SP] = sp;
}

enum context_service context_take_syscall(struct context *context)
{
	context->regs.pc += ECALL_LENGTH;
	switch (context->regs.reg[A7]) {
	case 63:
		return SERVICE_READ;
	case 64:
		return SERVICE_WRITE;
	case 66:
		return SERVICE_WRITEV;
	case 93: /* exit */
	case 94: /* exit_group */
		return SERVICE_EXIT;
	case 113:
		return SERVICE_CLOCK_GETTIME;
	case 169:
		return SERVICE_GETTIMEOFDAY;
	case 214:
		return SERVICE_BRK;
	default:
		return SERVICE_UNKNOWN;
	}
}

struct context_fault context_take_fault(struct context *context)
{
	/* Indexed by scause. */
	static const struct {
		const char *name;
		bool has_address;
	} causes[] = {
		[0] = { "instruction address misaligned", true },
		[1] = { "instruction access fault", true },
		[2] = { "illegal or privileged instruction", false },
		[3] = { "breakpoint", false },
		[4] = { "load address misaligned", true },
		[5] = { "load access fault", true },
		[6] = { "store address misaligned", true },
		[7] = { "store access fault", true },
		[12] = { "instruction page fault", true },
		[13] = { "load page fault", true },
		[15] = { "store page fault", true },
	};
	struct context_fault fault = { .name = "unknown exception",
				       .code = context->cause,
				       .address = context->address };

	if (fault.code < COUNT_OF(causes) && causes[fault.code].name) {
		fault.name = causes[fault.code].name;
		fault.has_address = causes[fault.code].has_address;
	}
	return fault;
}
