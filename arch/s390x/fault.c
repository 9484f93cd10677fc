/* The meaning of s390x's program interruptions. */
#include "arch/s390x/fault.h"

#include "arch/context.h"
#include "arch/mmu.h"
#include "arch/s390x/lowcore.h"
#include "lib/base/bytes.h"

/* si_code */
#define ILL_ILLOPC 1
#define ILL_ILLOPN 2
#define ILL_ILLADR 3
#define ILL_PRVOPC 5
#define FPE_INTDIV 1
#define FPE_INTOVF 2
#define FPE_FLTDIV 3
#define FPE_FLTOVF 4
#define FPE_FLTUND 5
#define FPE_FLTRES 6
#define FPE_FLTINV 7

#define CODE_DATA 0x07
#define CODE_VECTOR 0x1b
#define VECTOR_LENGTH 6 /* of any vector instruction */

/* In units.S. */
void units_divide_zeros(void *unused);
extern const uint8_t units_division[];

/* What became of the instruction that caused a program interruption. */
enum ending {
	COMPLETED, /* perhaps only in part; the old PSW is after it */
	SUPPRESSED, /* it did nothing, and the old PSW is after it */
	NULLIFIED, /* it did nothing, and the old PSW is at it */
};

/* Indexed by program-interruption code. The signals are those that Linux sends. */
static const struct cause {
	const char *name;
	enum ending ending;
	enum context_signal signal;
	int signal_code;
} causes[] = {
	[0x00] = { "unknown exception", COMPLETED, CONTEXT_SIGILL, ILL_ILLOPC },
	[0x01] = { "illegal instruction", SUPPRESSED, CONTEXT_SIGILL,
		   ILL_ILLOPC },
	[0x02] = { "privileged instruction", SUPPRESSED, CONTEXT_SIGILL,
		   ILL_PRVOPC },
	[0x03] = { "execute exception", SUPPRESSED, CONTEXT_SIGILL,
		   ILL_ILLOPN },
	[0x04] = { "protection fault", SUPPRESSED, CONTEXT_SIGSEGV, 0 },
	[0x05] = { "addressing exception", COMPLETED, CONTEXT_SIGILL,
		   ILL_ILLADR },
	[0x06] = { "specification exception", SUPPRESSED, CONTEXT_SIGILL,
		   ILL_ILLOPN },
	[0x07] = { "data exception", COMPLETED, CONTEXT_SIGFPE, 0 },
	[0x08] = { "fixed-point overflow", COMPLETED, CONTEXT_SIGFPE,
		   FPE_INTOVF },
	[0x09] = { "fixed-point divide exception", SUPPRESSED, CONTEXT_SIGFPE,
		   FPE_INTDIV },
	[0x0a] = { "decimal overflow", COMPLETED, CONTEXT_SIGFPE, FPE_INTOVF },
	[0x0b] = { "decimal divide exception", SUPPRESSED, CONTEXT_SIGFPE,
		   FPE_INTDIV },
	[0x0c] = { "HFP exponent overflow", COMPLETED, CONTEXT_SIGFPE,
		   FPE_FLTOVF },
	[0x0d] = { "HFP exponent underflow", COMPLETED, CONTEXT_SIGFPE,
		   FPE_FLTUND },
	[0x0e] = { "HFP significance exception", COMPLETED, CONTEXT_SIGFPE,
		   FPE_FLTRES },
	[0x0f] = { "HFP divide exception", SUPPRESSED, CONTEXT_SIGFPE,
		   FPE_FLTDIV },
	[0x10] = { "segment-translation fault", NULLIFIED, CONTEXT_SIGSEGV, 0 },
	[0x11] = { "page-translation fault", NULLIFIED, CONTEXT_SIGSEGV, 0 },
	[0x13] = { "special-operation exception", SUPPRESSED, CONTEXT_SIGILL,
		   ILL_ILLOPN },
	[0x15] = { "operand exception", SUPPRESSED, CONTEXT_SIGILL,
		   ILL_ILLOPN },
	[0x1b] = { "vector-processing exception", SUPPRESSED, CONTEXT_SIGFPE,
		   0 },
	[0x1d] = { "HFP square-root exception", SUPPRESSED, CONTEXT_SIGFPE,
		   FPE_FLTINV },
	[0x38] = { "ASCE-type fault", NULLIFIED, CONTEXT_SIGSEGV, 0 },
	[0x3b] = { "region-translation fault", NULLIFIED, CONTEXT_SIGSEGV, 0 },
};

/* The data-exception code, or the vector one, which the CPU leaves in the FPC. */
static unsigned int exception_code(void)
{
	uint32_t fpc;

	/* STFPC, by its opcode since the firmware is built for soft float. */
	__asm__ volatile(".insn s, 0xb29c0000, %0" : "=Q"(fpc));
	return fpc >> 8 & 0xff;
}

/* Both codes list IEEE's five exceptions in this order. */
static const int ieee_codes[] = { FPE_FLTINV, FPE_FLTDIV, FPE_FLTOVF,
				  FPE_FLTUND, FPE_FLTRES };

/* An IEEE exception has a bit of its own, from the left, and the last two clear. */
static void refine_data_exception(struct context_fault *fault)
{
	unsigned int dxc = exception_code();

	if (!dxc) {
		fault->signal = CONTEXT_SIGILL;
		fault->signal_code = ILL_ILLOPN;
	}
	for (size_t i = 0; dxc % 4 == 0 && i < COUNT_OF(ieee_codes); i++)
		if (dxc & 0x80u >> i && !fault->signal_code)
			fault->signal_code = ieee_codes[i];
}

/* The code's last four bits number the exception, from 1. */
static void refine_vector_exception(struct context_fault *fault)
{
	unsigned int index = exception_code() % 16 - 1;

	if (index < COUNT_OF(ieee_codes))
		fault->signal_code = ieee_codes[index];
}

/* The architecture leaves the old PSW after the instruction, and QEMU at it. */
static bool vector_exception_nullifies;

void fault_probe_vector_exception(void)
{
	struct context probe;

	context_call(&probe, units_divide_zeros, NULL, NULL);
	vector_exception_nullifies = probe.regs.pc == (uintptr_t)units_division;
}

struct context_fault context_take_fault(struct context *context)
{
	uint64_t code = CAUSE_CODE(context->cause);
	const struct cause *cause =
		&causes[code < COUNT_OF(causes) && causes[code].name ? code : 0];
	struct context_fault fault = {
		.name = cause->name,
		.code = code,
		.has_address = cause->signal == CONTEXT_SIGSEGV,
		/* The hardware names only the page. */
		.address = round_down(context->address, MMU_PAGE),
		.signal = cause->signal,
		.signal_code = cause->signal_code,
		.resume = context->regs.pc,
		.repeatable = cause->ending == SUPPRESSED,
	};

	if (code == CODE_DATA)
		refine_data_exception(&fault);
	if (code == CODE_VECTOR)
		refine_vector_exception(&fault);
	if (code == CODE_VECTOR && vector_exception_nullifies)
		fault.resume += VECTOR_LENGTH;
	else if (cause->ending != NULLIFIED)
		context->regs.pc -= CAUSE_LENGTH(context->cause);
	/* Linux tries an access again, but goes on after any other fault. */
	if (fault.has_address)
		fault.resume = context->regs.pc;
	return fault;
}
