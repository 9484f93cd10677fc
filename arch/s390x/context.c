/* The meaning of s390x's interruptions. */
#include "arch/context.h"

#include "arch/mmu.h"
#include "arch/s390x/lowcore.h"
#include "lib/base/bytes.h"

/* trap.S stores the instruction's length and the interruption code together. */
#define LENGTH(cause) ((cause) >> 16 & 6)
#define CODE(cause) ((cause)&0xffff)

void context_init(struct context *context, uint64_t pc, uint64_t sp)
{
	memset(context, 0, sizeof(*context));
	context->status = PSW_DAT | PSW_EXTERNAL | PSW_PROBLEM | PSW_64BIT;
	context->regs.pc = pc;
	context->regs.reg[CPU_SP] = sp;
}

enum context_service context_take_syscall(struct context *context)
{
	uint64_t number = CODE(context->cause);

	switch (number ? number : context->regs.reg[1]) {
	case 1: /* exit */
	case 248: /* exit_group */
		return SERVICE_EXIT;
	case 3:
		return SERVICE_READ;
	case 4:
		return SERVICE_WRITE;
	case 45:
		return SERVICE_BRK;
	case 78:
		return SERVICE_GETTIMEOFDAY;
	case 146:
		return SERVICE_WRITEV;
	case 260:
		return SERVICE_CLOCK_GETTIME;
	default:
		return SERVICE_UNKNOWN;
	}
}

struct context_fault context_take_fault(struct context *context)
{
	/* Indexed by program-interruption code. */
	static const struct {
		const char *name;
		bool has_address;
		bool nullifies; /* the old PSW is at the instruction, not after */
	} causes[] = {
		[0x01] = { "illegal instruction", false, false },
		[0x02] = { "privileged instruction", false, false },
		[0x03] = { "execute exception", false, false },
		[0x04] = { "protection fault", true, false },
		[0x05] = { "addressing exception", false, false },
		[0x06] = { "specification exception", false, false },
		[0x07] = { "data exception", false, false },
		[0x08] = { "fixed-point overflow", false, false },
		[0x09] = { "fixed-point divide exception", false, false },
		[0x10] = { "segment-translation fault", true, true },
		[0x11] = { "page-translation fault", true, true },
		[0x13] = { "special-operation exception", false, false },
		[0x38] = { "ASCE-type fault", true, true },
		[0x3b] = { "region-translation fault", true, true },
	};
	struct context_fault fault = {
		.name = "unknown exception",
		.code = CODE(context->cause),
		/* The hardware names only the page. */
		.address = round_down(context->address, MMU_PAGE),
	};
	bool nullifies = false;

	if (fault.code < COUNT_OF(causes) && causes[fault.code].name) {
		fault.name = causes[fault.code].name;
		fault.has_address = causes[fault.code].has_address;
		nullifies = causes[fault.code].nullifies;
	}
	if (!nullifies)
		context->regs.pc -= LENGTH(context->cause);
	return fault;
}
