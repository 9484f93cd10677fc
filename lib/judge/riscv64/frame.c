/*
 * A riscv64 frame is linked once s0 points just above its record:
 *
 *	         full record     GCC's short one, in a leaf
 *	s0 - 8   return address  caller's s0
 *	s0 - 16  caller's s0     (the return address stays in ra)
 */
#include "lib/judge/frame.h"

#include "lib/isa/riscv64/encoding.h"

static void decode_compressed(struct frame_op *op, uint32_t word)
{
	bool negative = encoding_bits(word, 12, 1, 0);
	uint8_t rs2 = (uint8_t)encoding_bits(word, 2, 5, 0);

	op->base = CPU_SP;
	switch (C_OPCODE(word)) {
	case C_ADDI4SPN:
		op->links = encoding_bits(word, 2, 3, 0) + 8 == CPU_FRAME;
		op->offset = encoding_bits(word, 11, 2, 4) |
			     encoding_bits(word, 7, 4, 6) |
			     encoding_bits(word, 6, 1, 2) |
			     encoding_bits(word, 5, 1, 3);
		break;
	case C_ADDI:
	case C_ADDI16SP:
		op->lowers_sp = RD(word) == CPU_SP && negative;
		break;
	case C_J:
		op->flow = FRAME_LEAVES;
		break;
	case C_BEQZ:
	case C_BNEZ:
		op->flow = negative ? FRAME_LOOPS : FRAME_FORKS;
		break;
	case C_LDSP:
		op->loads_return = RD(word) == CPU_LINK;
		op->offset = encoding_bits(word, 12, 1, 5) |
			     encoding_bits(word, 5, 2, 3) |
			     encoding_bits(word, 2, 3, 6);
		break;
	case C_REGISTERS:
		op->flow = rs2 ? FRAME_GOES_ON : FRAME_LEAVES;
		op->moves_sp = rs2 && RD(word) == CPU_SP;
		break;
	default:
		break;
	}
}

static void decode_full(struct frame_op *op, uint32_t word)
{
	bool adds_to_sp = FUNCT3(word) == 0 && RS1(word) == CPU_SP;

	op->base = (uint8_t)RS1(word);
	op->offset = (int32_t)word >> 20;
	switch (OPCODE(word)) {
	case OPCODE_LOAD:
		op->loads_return = RD(word) == CPU_LINK;
		break;
	case OPCODE_OP_IMM:
		op->lowers_sp = adds_to_sp && RD(word) == CPU_SP &&
				op->offset < 0;
		op->links = adds_to_sp && RD(word) == CPU_FRAME;
		break;
	case OPCODE_OP:
		op->moves_sp = RD(word) == CPU_SP;
		break;
	case OPCODE_BRANCH:
		op->flow = op->offset < 0 ? FRAME_LOOPS : FRAME_FORKS;
		break;
	case OPCODE_JAL:
	case OPCODE_JALR:
		op->flow = FRAME_LEAVES;
		/* Millicode may build the frame. */
		op->moves_sp = RD(word) == CPU_OTHER_LINK;
		break;
	default:
		break;
	}
}

static void decode_zcmp(struct frame_op *op, uint32_t word)
{
	op->lowers_sp = CM_OPCODE(word) == CM_PUSH;
	if (cm_returns(word) || CM_IS_TABLE_JUMP(word))
		op->flow = FRAME_LEAVES;
	if (cm_returns(word) || CM_OPCODE(word) == CM_POP) {
		op->loads_return = true;
		op->offset = cm_link_offset(word);
	}
}

bool frame_decode(struct frame_op *op, const struct view *view, uint64_t pc)
{
	uint32_t word = 0;

	*op = (struct frame_op){ .length = encoding_fetch(&word, view, pc) };
	(op->length == 2 ? decode_compressed : decode_full)(op, word);
	if (view->has_zcmp && C_OPCODE(word) == C_OPCODE(CM_PUSH))
		decode_zcmp(op, word);
	op->store = encoding_store(word, view);
	op->moves_sp |= op->lowers_sp;
	return op->length;
}

uint64_t frame_link(const struct fwalk_regs *regs)
{
	return regs->reg[CPU_FRAME];
}

/* cm.push stores it below sp, and makes the frame at the same time. */
bool frame_saves_link(const struct position_frame *frame,
		      const struct fwalk_regs *regs, unsigned int reg,
		      uint64_t address)
{
	return reg == CPU_FRAME && !frame->link_slot &&
	       (address >= regs->reg[CPU_SP] ||
		regs->reg[CPU_SP] == frame->entry_sp);
}

/* Without frame pointers, s0 may come to point at a local: below the saved s0. */
bool frame_would_link(const struct position_frame *frame,
		      const struct fwalk_regs *regs, int32_t offset)
{
	return !frame->link_slot ||
	       regs->reg[CPU_SP] + (uint64_t)(int64_t)offset >
		       frame_slot(frame, frame->link_slot);
}

enum frame_state frame_state(const struct position_frame *frame,
			     const struct view *view, uint64_t return_address)
{
	const uint64_t *reg = view->regs->reg;
	uint64_t above = reg[CPU_FRAME] - frame_slot(frame, frame->link_slot);
	bool full = above == 16 && frame->return_slot == frame->link_slot + 8;
	bool brief = above == 8 && reg[CPU_LINK] == return_address;

	return frame->link_slot && (full || brief) ? FRAME_LINKED :
						     FRAME_UNLINKED;
}

bool frame_ends_chain(const struct view *view)
{
	return !view->regs->reg[CPU_FRAME];
}
