/* s390x's two signal frames. The handler starts with r15 pointing at one. */
#include "arch/signal_frame.h"

#include "arch/s390x/lowcore.h"
#include "lib/isa/s390x/sigframe.h"
#include "lib/base/bytes.h"

#define GPRS 16
#define FPRS 16
#define UC_VXRS 2

/* The condition code and the program mask, then the addressing mode. */
#define PSW_TASK_BITS (UINT64_C(0x00003f0000000000) | PSW_64BIT)

struct registers {
	uint64_t psw_mask;
	uint64_t psw_address;
	uint64_t gpr[GPRS];
	uint32_t access[16];
	uint32_t fpc;
	uint64_t fpr[FPRS];
};

/* A frame has this part only if the machine has vector registers. */
struct vectors {
	uint64_t right_halves[FPRS]; /* of v0 to v15 */
	uint64_t high[2 * 16]; /* v16 to v31 */
	uint8_t reserved[128];
};

/* Each frame begins with an ordinary save area, for the handler. */
struct save_area {
	uint64_t backchain;
	uint8_t room[152];
};

struct rt_frame {
	struct save_area save_area;
	uint64_t unused;
	struct signal_info info;
	struct {
		uint64_t flags;
		uint64_t link;
		struct signal_stack stack;
		struct registers registers;
		uint64_t blocked;
		uint8_t unused[120];
	} ucontext;
	struct vectors vectors;
};

struct plain_frame {
	struct save_area save_area;
	struct {
		uint64_t blocked;
		uint64_t registers_address;
	} sigcontext;
	struct registers registers;
	/* Linux calls it the signal's number, but stores the interrupted r2. */
	uint32_t signo;
	struct vectors vectors;
	uint64_t unused;
};

_Static_assert(sizeof(struct rt_frame) == 1320 &&
		       sizeof(struct plain_frame) == 1048,
	       "Linux's sizes");
_Static_assert(offsetof(struct rt_frame, ucontext.registers.psw_address) ==
			       SIGFRAME_PC(false) &&
		       offsetof(struct plain_frame, registers.psw_address) ==
			       SIGFRAME_PC(true),
	       "the offsets that the truth reads");

const bool signal_action_has_restorer = true;
const bool signal_frame_can_be_plain = true;
const size_t signal_frame_alignment = 8;

size_t signal_frame_size(const struct context_units *units, bool is_plain)
{
	return (is_plain ? sizeof(struct plain_frame) :
			   sizeof(struct rt_frame)) -
	       (units->vectors ? 0 : sizeof(struct vectors));
}

static void save(struct registers *saved, struct vectors *vectors,
		 const struct context *context,
		 const struct context_units *units)
{
	saved->psw_mask = PSW_DAT | PSW_EXTERNAL | PSW_PROBLEM |
			  (context->status & PSW_TASK_BITS);
	saved->psw_address = context->regs.pc;
	memcpy(saved->gpr, context->regs.reg, sizeof(saved->gpr));
	memcpy(saved->access, units->access, sizeof(saved->access));
	saved->fpc = units->fp_control;
	memcpy(saved->fpr, units->fpr, sizeof(saved->fpr));
	if (!units->vectors)
		return;

	for (size_t i = 0; i < FPRS; i++)
		vectors->right_halves[i] = units->vectors[2 * i + 1];
	memcpy(vectors->high, units->vectors + 2 * FPRS, sizeof(vectors->high));
}

void signal_frame_fill(const struct signal_frame *frame,
		       const struct context *context,
		       const struct context_units *units,
		       const struct signal_notes *notes)
{
	struct save_area *save_area = frame->bytes;
	struct plain_frame *plain = frame->bytes;
	struct rt_frame *rt = frame->bytes;

	save_area->backchain = context->regs.reg[CPU_SP];
	if (frame->is_plain) {
		plain->sigcontext.blocked = notes->blocked;
		plain->sigcontext.registers_address =
			frame->address +
			offsetof(struct plain_frame, registers);
		plain->signo = (uint32_t)context->regs.reg[CPU_ARGUMENT];
		save(&plain->registers, &plain->vectors, context, units);
	} else {
		rt->info = notes->info;
		rt->ucontext.flags = units->vectors ? UC_VXRS : 0;
		rt->ucontext.stack = notes->stack;
		rt->ucontext.blocked = notes->blocked;
		save(&rt->ucontext.registers, &rt->vectors, context, units);
	}
}

static bool is_a_faults(int number)
{
	return number == CONTEXT_SIGSEGV || number == CONTEXT_SIGBUS ||
	       number == CONTEXT_SIGILL || number == CONTEXT_SIGTRAP ||
	       number == CONTEXT_SIGFPE;
}

void signal_frame_enter(const struct signal_frame *frame,
			struct context *context, int number, uint64_t handler,
			uint64_t trampoline)
{
	uint64_t *reg = context->regs.reg, *argument = reg + CPU_ARGUMENT;

	context->status |= PSW_64BIT;
	context->regs.pc = handler;
	reg[CPU_LINK] = trampoline;
	reg[CPU_SP] = frame->address;
	argument[0] = (uint64_t)number;
	if (!frame->is_plain) {
		argument[1] = frame->address + offsetof(struct rt_frame, info);
		argument[2] =
			frame->address + offsetof(struct rt_frame, ucontext);
		return;
	}
	argument[1] = frame->address + offsetof(struct plain_frame, sigcontext);
	/* In place of a siginfo_t: the interruption code, and the TEID. */
	if (is_a_faults(number)) {
		argument[2] = CAUSE_CODE(context->cause) % 128;
		argument[3] = context->address;
	}
}

static void restore(const struct registers *saved,
		    const struct vectors *vectors, struct context *context,
		    struct context_units *units)
{
	context->status = (context->status & ~PSW_TASK_BITS) |
			  (saved->psw_mask & PSW_TASK_BITS);
	context->regs.pc = saved->psw_address;
	memcpy(context->regs.reg, saved->gpr, sizeof(saved->gpr));
	/* Walkers read the FPRs here. */
	memcpy(context->regs.reg + GPRS, saved->fpr, sizeof(saved->fpr));
	memcpy(units->access, saved->access, sizeof(saved->access));
	units->fp_control = saved->fpc;
	memcpy(units->fpr, saved->fpr, sizeof(saved->fpr));
	if (!units->vectors)
		return;

	for (size_t i = 0; i < FPRS; i++)
		units->vectors[2 * i + 1] = vectors->right_halves[i];
	memcpy(units->vectors + 2 * FPRS, vectors->high, sizeof(vectors->high));
}

void signal_frame_restore(const struct signal_frame *frame,
			  struct context *context, struct context_units *units,
			  struct signal_notes *notes)
{
	const struct plain_frame *plain = frame->bytes;
	const struct rt_frame *rt = frame->bytes;

	if (frame->is_plain) {
		notes->blocked = plain->sigcontext.blocked;
		restore(&plain->registers, &plain->vectors, context, units);
	} else {
		notes->stack = rt->ucontext.stack;
		notes->blocked = rt->ucontext.blocked;
		restore(&rt->ucontext.registers, &rt->vectors, context, units);
	}
}
