/* riscv64's signal frame. The handler starts with sp pointing at it. */
#include "arch/signal_frame.h"

#include "lib/isa/riscv64/sigframe.h"
#include "lib/base/bytes.h"

#define VECTOR_MAGIC 0x53465457

/* Announces the state of an extension. One of zeros ends the list. */
struct extension {
	uint32_t magic;
	uint32_t size; /* with this header */
};

struct ucontext {
	uint64_t flags;
	uint64_t link;
	struct signal_stack stack;
	uint64_t blocked;
	uint8_t unused[128];
	uint64_t reg[32]; /* the pc in place of x0 */
	uint64_t fpr[32];
	uint32_t fcsr;
	uint32_t room_for_quads[65];
	struct extension first;
};

struct frame {
	struct signal_info info;
	struct ucontext context;
	/* The rest is there only if the core has a vector unit. */
	uint64_t vector_control[4];
	uint64_t vlenb;
	uint64_t vectors_address;
	uint64_t vectors[];
};

#define SCALAR_SIZE offsetof(struct frame, vector_control)

_Static_assert(SCALAR_SIZE == 1088, "Linux's size");
_Static_assert(offsetof(struct frame, context.reg) == SIGFRAME_PC(false),
	       "the offset that the truth reads");

const bool signal_action_has_restorer = false;
const bool signal_frame_can_be_plain = false;
const size_t signal_frame_alignment = 16;

size_t signal_frame_size(const struct context_units *units, bool is_plain)
{
	(void)is_plain;
	if (!units->vectors)
		return SCALAR_SIZE;
	return sizeof(struct frame) + units->vectors_size +
	       sizeof(struct extension);
}

void signal_frame_fill(const struct signal_frame *frame,
		       const struct context *context,
		       const struct context_units *units,
		       const struct signal_notes *notes)
{
	struct frame *out = frame->bytes;
	struct ucontext *saved = &out->context;

	out->info = notes->info;
	saved->stack = notes->stack;
	saved->blocked = notes->blocked;
	memcpy(saved->reg, context->regs.reg, sizeof(saved->reg));
	saved->reg[0] = context->regs.pc;
	memcpy(saved->fpr, units->fpr, sizeof(saved->fpr));
	saved->fcsr = units->fp_control;
	if (!units->vectors)
		return;

	saved->first.magic = VECTOR_MAGIC;
	saved->first.size = (uint32_t)(frame->size - SCALAR_SIZE);
	memcpy(out->vector_control, units->vector_control,
	       sizeof(out->vector_control));
	out->vlenb = units->vectors_size / 32;
	out->vectors_address = frame->address + sizeof(*out);
	memcpy(out->vectors, units->vectors, units->vectors_size);
}

void signal_frame_enter(const struct signal_frame *frame,
			struct context *context, int number, uint64_t handler,
			uint64_t trampoline)
{
	uint64_t *reg = context->regs.reg;

	context->regs.pc = handler;
	reg[CPU_LINK] = trampoline;
	reg[CPU_SP] = frame->address;
	reg[CPU_ARGUMENT] = (uint64_t)number;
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
	memcpy(context->regs.reg, saved->reg, sizeof(saved->reg));
	context->regs.reg[0] = 0;
	/* sepc has no bit 0. */
	context->regs.pc = round_down(saved->reg[0], 2);
	memcpy(units->fpr, saved->fpr, sizeof(saved->fpr));
	units->fp_control = saved->fcsr;
	if (!units->vectors)
		return;

	memcpy(units->vector_control, in->vector_control,
	       sizeof(in->vector_control));
	memcpy(units->vectors, in->vectors, units->vectors_size);
}
