/*
 * An s390x frame is linked once the word at r15, the backchain, holds the
 * caller's r15, and r14 has been saved 112 bytes above that.
 */
#include "lib/judge/frame.h"

#include "lib/isa/s390x/encoding.h"

#define SAVED_R14 112
#define ALWAYS 15 /* the mask of an unconditional branch */

/* In every relative branch, the distance starts at the third byte. */
static enum frame_flow conditional(const uint8_t *bytes)
{
	return (int8_t)bytes[2] < 0 ? FRAME_LOOPS : FRAME_FORKS;
}

static enum frame_flow flow_of(const uint8_t *bytes)
{
	unsigned int mask = bytes[1] >> 4, low = bytes[1] & 15;

	switch (bytes[0]) {
	case 0x07: /* bcr */
	case 0x47: /* bc */
		if (!mask || (bytes[0] == 0x07 && !low))
			return FRAME_GOES_ON;
		return mask == ALWAYS ? FRAME_LEAVES : FRAME_FORKS;
	case 0x05: /* balr */
	case 0x0d: /* basr */
		return low ? FRAME_LEAVES : FRAME_GOES_ON;
	case 0x45: /* bal */
	case 0x4d: /* bas */
		return FRAME_LEAVES;
	case 0x84: /* brxh */
	case 0x85: /* brxle */
		return conditional(bytes);
	case 0xa7: /* 4 to 7: brc, bras, brct, brctg */
	case 0xc0: /* 4 and 5: brcl, brasl */
		if (low == 5 || (low == 4 && mask == ALWAYS))
			return FRAME_LEAVES;
		if ((low == 4 && mask) || (bytes[0] == 0xa7 && low / 2 == 3))
			return conditional(bytes);
		return FRAME_GOES_ON;
	case 0xec: /* compare and branch */
		switch (bytes[5]) {
		case 0x44 ... 0x45:
		case 0x64 ... 0x65:
		case 0x76 ... 0x77:
		case 0x7c ... 0x7f:
			return conditional(bytes);
		default:
			return bytes[5] >= 0xe4 ? FRAME_FORKS : FRAME_GOES_ON;
		}
	default:
		return FRAME_GOES_ON;
	}
}

/* The formats RSY and RXY, which end with the rest of their opcode. */
static void decode_long(struct frame_op *op, const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4, second = bytes[1] & 15;

	op->base = bytes[2] >> 4;
	op->offset = encoding_long_offset(bytes);
	op->store = encoding_store(bytes);
	switch (encoding_opcode(bytes)) {
	case STG:
		op->links = !second && op->base == CPU_SP && !op->offset;
		break;
	case LAY:
		op->lowers_sp = first == CPU_SP && op->offset < 0;
		break;
	case 0xe318: /* agf */
		op->moves_sp = first == CPU_SP;
		break;
	default:
		break;
	}
}

bool frame_decode(struct frame_op *op, const struct view *view, uint64_t pc)
{
	uint8_t bytes[ENCODING_MAX_LENGTH] = { 0 };

	*op = (struct frame_op){ .length = encoding_fetch(bytes, view, pc) };
	op->flow = flow_of(bytes);
	switch (bytes_big_endian(bytes, 2)) {
	case 0xa7fb: /* aghi %r15 */
	case 0xc2f8: /* agfi %r15 */
		op->lowers_sp = (int8_t)bytes[2] < 0;
		break;
	case 0xb908 ... 0xb90b: /* agr, sgr, algr, slgr */
		op->moves_sp = bytes[3] >> 4 == CPU_SP;
		break;
	default:
		decode_long(op, bytes);
	}
	op->moves_sp |= op->lowers_sp;
	return op->length;
}

uint64_t frame_link(const struct fwalk_regs *regs)
{
	return regs->reg[CPU_SP];
}

/* alloca stores it anew, just before or after r15 comes down to it. */
bool frame_saves_link(const struct position_frame *frame,
		      const struct fwalk_regs *regs, unsigned int reg,
		      uint64_t address)
{
	(void)frame;
	(void)reg;
	return address <= regs->reg[CPU_SP];
}

/* The ABI keeps that word for the backchain alone. */
bool frame_would_link(const struct position_frame *frame,
		      const struct fwalk_regs *regs, int32_t offset)
{
	(void)frame;
	(void)regs;
	(void)offset;
	return true;
}

static bool backchain_is(const struct view *view, uint64_t value)
{
	return view_word(view, view->regs->reg[CPU_SP], ~value) == value;
}

enum frame_state frame_state(const struct position_frame *frame,
			     const struct view *view, uint64_t return_address)
{
	uint64_t sp = view->regs->reg[CPU_SP];
	uint64_t stored = frame_slot(frame, frame->link_slot);

	(void)return_address;
	if (!frame->link_slot || frame->return_slot != SAVED_R14)
		return FRAME_UNLINKED;
	if (sp < stored)
		return FRAME_GROWING;
	/* r15 may have gone back up to where an earlier backchain still is. */
	return sp == stored || (sp < frame->entry_sp &&
				backchain_is(view, frame->link)) ?
		       FRAME_LINKED :
		       FRAME_UNLINKED;
}

bool frame_ends_chain(const struct view *view)
{
	return backchain_is(view, 0);
}
