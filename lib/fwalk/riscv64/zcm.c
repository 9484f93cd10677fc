/*
 * Decodes Zcmp's pushes and pops, and Zcmt's table jumps. They take over the
 * encodings of c.fsdsp, so only the program's attributes say which is meant.
 */
#include "fields.h"

#define S0 8
#define A1 11
#define S2 18

/* Under a mask of 0xe003. */
#define C_FSDSP 0xa002

/* Bits 12 to 8. */
enum {
	CM_PUSH = 0x18,
	CM_POP = 0x1a,
	CM_POPRETZ = 0x1c,
	CM_POPRET = 0x1e,
};

/* The first index of cm.jalt. Those below it are cm.jt's. */
#define FIRST_CALL_INDEX 32

/* x0, which no state has a value for, stands for a target that is unknown. */
#define UNKNOWN_TARGET 0

static unsigned int saved_register(unsigned int number)
{
	return number < 2 ? S0 + number : S2 + number - 2;
}

static void decode_push_or_pop(struct insn *insn, uint32_t half)
{
	uint32_t which = bits(half, 12, 8, 0), rlist = bits(half, 7, 4, 0);
	/* No list ends with s10. */
	unsigned int saved = rlist == 15 ? 12 : rlist - 4;

	if (rlist < 4 || which % 2) {
		insn->flow = FLOW_INVALID;
		return;
	}
	insn_operate(insn, which == CM_PUSH ? OP_PUSH : OP_POP, NO_REG, ISA_SP,
		     NO_REG, (saved + 2) / 2 * 16 + bits(half, 3, 2, 4));
	insn->count = (uint8_t)(saved + 1);
	insn->list = REG_BIT(ISA_RA);
	for (unsigned int i = 0; i < saved; i++)
		insn->list |= REG_BIT(saved_register(i));
	if (which == CM_POPRETZ)
		clobber(insn, A0);
	if (which == CM_POPRETZ || which == CM_POPRET)
		jump(insn, 0, NO_REG, ISA_RA, 0);
}

static void decode_double_move(struct insn *insn, uint32_t half)
{
	if (!(half & 0x20))
		insn->flow = FLOW_INVALID;
	else if (half & 0x40) /* cm.mva01s */
		insn->clobbers = REG_BIT(A0) | REG_BIT(A1);
	else /* cm.mvsa01 */
		insn->clobbers = REG_BIT(saved_register(bits(half, 9, 7, 0))) |
				 REG_BIT(saved_register(bits(half, 4, 2, 0)));
}

static void decode_table_jump(struct insn *insn, uint32_t half, uint64_t pc,
			      const struct fwalk_region *vectors)
{
	uint64_t index = bits(half, 9, 2, 0), target;
	unsigned int link = index < FIRST_CALL_INDEX ? NO_REG : ISA_RA;

	if (region_read(vectors, vectors->address + 8 * index, 8, &target))
		jump(insn, pc, link, NO_REG, target & ~(uint64_t)1);
	else
		jump(insn, pc, link, UNKNOWN_TARGET, 0);
}

void fwalk_decode_in(struct insn *insn, const struct fwalk_program *program,
		     uint64_t pc)
{
	uint64_t half;

	if (!program->has_zcm || !region_read(&program->code, pc, 2, &half) ||
	    (half & 0xe003) != C_FSDSP) {
		fwalk_decode(insn, &program->code, pc);
		return;
	}
	insn_start(insn);
	switch (bits((uint32_t)half, 12, 10, 0)) {
	case 0:
		decode_table_jump(insn, (uint32_t)half, pc,
				  &program->jump_vectors);
		break;
	case 3:
		decode_double_move(insn, (uint32_t)half);
		break;
	case 6 ... 7:
		decode_push_or_pop(insn, (uint32_t)half);
		break;
	default:
		insn->flow = FLOW_INVALID;
	}
}
