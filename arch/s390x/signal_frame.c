/* s390x's signal frame. The handler starts with r15 pointing at it. */
#include "arch/signal_frame.h"

#include "arch/s390x/lowcore.h"
#include "lib/isa/s390x/sigframe.h"
#include "lib/base/bytes.h"

#define GPRS 16
#define FPRS 16
#define UC_VXRS 2

/* The condition code and the program mask, then the addressing mode. */
#define PSW_TASK_BITS (UINT64_C(0x00003f0000000000) | PSW_64BIT)

struct ucontext {
	uint64_t flags;
	uint64_t link;
	struct signal_stack stack;
	uint64_t psw_mask;
	uint64_t psw_address;
	uint64_t gpr[GPRS];
	uint32_t access[16];
	uint32_t fpc;
	uint64_t fpr[FPRS];
	uint64_t blocked;
	uint8_t unused[120];
};

struct frame {
	/* An ordinary save area, for the handler. */
	uint64_t backchain;
	uint8_t save_area[152];
	uint64_t unused;
	struct signal_info info;
	struct ucontext context;
	/* Without vector registers these stay zero, so frames have one size. */
	uint64_t right_halves[FPRS]; /* of v0 to v15 */
	uint64_t high_vectors[2 * 16]; /* v16 to v31 */
	uint8_t reserved[128];
};

_Static_assert(sizeof(struct frame) == 1320, "Linux's size");
_Static_assert(offsetof(struct frame, context.gpr) == SIGFRAME_REG(0) &&
		       offsetof(struct frame, context.fpr) == SIGFRAME_FPR(0),
	       "the offsets that the truth reads");

const bool signal_action_has_restorer = true;

size_t signal_frame_size(const struct context_units *units)
{
	(void)units;
	return sizeof(struct frame);
}

void signal_frame_fill(const struct signal_frame *frame,
		       const struct context *context,
		       const struct context_units *units,
		       const struct signal_notes *notes)
{
	struct frame *out = frame->bytes;
	struct ucontext *saved = &out->context;

	out->backchain = context->regs.reg[CPU_SP];
	out->info = notes->info;
	saved->stack = notes->stack;
	saved->blocked = notes->blocked;
	saved->psw_mask = PSW_DAT | PSW_EXTERNAL | PSW_PROBLEM |
			  (context->status & PSW_TASK_BITS);
	saved->psw_address = context->regs.pc;
	memcpy(saved->gpr, context->regs.reg, sizeof(saved->gpr));
	memcpy(saved->access, units->access, sizeof(saved->access));
	saved->fpc = units->fp_control;
	memcpy(saved->fpr, units->fpr, sizeof(saved->fpr));
	if (!units->vectors)
		return;

	saved->flags = UC_VXRS;
	for (size_t i = 0; i < FPRS; i++)
		out->right_halves[i] = units->vectors[2 * i + 1];
	memcpy(out->high_vectors, units->vectors + 2 * FPRS,
	       sizeof(out->high_vectors));
}

void signal_frame_enter(const struct signal_frame *frame,
			struct context *context, uint64_t handler,
			uint64_t trampoline)
{
	const struct frame *filled = frame->bytes;
	uint64_t *reg = context->regs.reg;

	context->status |= PSW_64BIT;
	context->regs.pc = handler;
	reg[CPU_LINK] = trampoline;
	reg[CPU_SP] = frame->address;
	reg[CPU_ARGUMENT] = (uint64_t)filled->info.number;
	reg[CPU_ARGUMENT + 1] = frame->address + offsetof(struct frame, info);
	reg[CPU_ARGUMENT + 2] =
		frame->address + offsetof(struct frame, context);
}

void signal_frame_restore(const struct signal_frame *frame,
			  struct context *context, struct context_units *units,
			  struct signal_notes *notes)
{
	const struct frame *in = frame->bytes;
	const struct ucontext *saved = &in->context;

	notes->stack = saved->stack;
	notes->blocked = saved->blocked;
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
		units->vectors[2 * i + 1] = in->right_halves[i];
	memcpy(units->vectors + 2 * FPRS, in->high_vectors,
	       sizeof(in->high_vectors));
}
