/*
 * Decodes the z/Architecture instructions that branch, compare, or move and add
 * whole addresses. effects.c accounts for all the others.
 */
#include "fields.h"

#define EX 0x44
#define EXRL 0xc60

static bool split(struct fields *f, uint8_t *length,
		  const struct fwalk_region *code, uint64_t pc)
{
	const uint8_t *bytes;
	unsigned int first;

	if (!region_holds(code, pc, 2))
		return false;
	bytes = region_at(code, pc);
	first = bytes[0];
	*length = first < 0x40 ? 2 : first < 0xc0 ? 4 : 6;
	if (!first || !region_holds(code, pc, *length))
		return false;
	f->bits = (uint64_t)bytes_halfword(bytes) << 32 |
		  (*length > 2 ? bytes_halfword(bytes + 2) << 16 : 0) |
		  (*length > 4 ? bytes_halfword(bytes + 4) : 0);
	f->opcode = first;
	f->r1 = field(f, 8, 4);
	f->r2 = field(f, 12, 4);
	f->base = address_reg(field(f, 16, 4));
	f->displacement = field(f, 20, 12);

	switch (first) {
	case 0xa5:
	case 0xa7:
	case 0xc0:
	case 0xc2:
	case 0xc4:
	case 0xc6:
	case 0xc8:
	case 0xcc:
		f->opcode = f->opcode << 4 | f->r2;
		break;
	case 0x01:
	case 0xb2:
	case 0xb3:
	case 0xb9:
	case 0xe5:
		f->opcode = field(f, 0, 16);
		f->r1 = field(f, 24, 4);
		f->r2 = field(f, 28, 4);
		break;
	case 0xe3:
	case 0xeb:
	case 0xed:
		f->displacement += signed_field(f, 32, 8) * 4096;
		/* fall through */
	case 0xe6:
	case 0xe7:
	case 0xec:
		f->opcode = f->opcode << 8 | field(f, 40, 8);
		break;
	default:
		break;
	}
	return true;
}

/* Operand widths. LOW leaves the upper half of the register alone. */
enum width {
	FULL,
	LOW,
	SIGNED32,
	UNSIGNED32,
	UNSIGNED64
};

static void operate(struct insn *insn, enum insn_op op, enum width width,
		    unsigned int reg, unsigned int a, unsigned int b,
		    int64_t imm)
{
	insn_operate(insn, op, reg, a, b, imm);
	insn_width(insn, width == FULL || width == UNSIGNED64 ? 8 : 4,
		   width < UNSIGNED32);
	insn->low_half = width == LOW;
}

/* A move is an addition that leaves the condition code alone. */
static void move(struct insn *insn, enum width width, unsigned int reg,
		 unsigned int a, int64_t imm)
{
	operate(insn, OP_ADD, width, reg, a, NO_REG, imm);
	insn->keeps_cc = true;
}

static void indexed(struct insn *insn, enum insn_op op, enum width width,
		    unsigned int reg, const struct fields *f)
{
	operate(insn, op, width, reg, f->base, address_reg(f->r2),
		f->displacement);
	insn->keeps_cc = op != OP_ADD_LOAD;
}

/* "Load and test". */
static void test(struct insn *insn)
{
	insn->keeps_cc = false;
	insn->compares_result = true;
}

static void multiple(struct insn *insn, enum insn_op op, const struct fields *f)
{
	operate(insn, op, FULL, f->r1, f->base, NO_REG, f->displacement);
	insn->count = (uint8_t)((f->r2 - f->r1) % 16 + 1);
	insn->keeps_cc = true;
}

static void compare(struct insn *insn, enum width width, unsigned int a,
		    unsigned int b, int64_t imm)
{
	operate(insn, OP_COMPARE, width, NO_REG, a, b, imm);
}

static uint64_t relative(const struct fields *f, uint64_t pc,
			 unsigned int width)
{
	return pc + 2 * (uint64_t)signed_field(f, 16, width);
}

static bool decode_data(struct insn *insn, const struct fields *f, uint64_t pc)
{
	unsigned int r1 = f->r1, r2 = f->r2, r3 = field(f, 16, 4);
	int64_t half = signed_field(f, 16, 16), word = signed_field(f, 16, 32);
	int64_t logical = field(f, 16, 32),
		place = (int64_t)relative(f, pc, 32);

	/* clang-format off */
	switch (f->opcode) {
	case 0x18:   move(insn, LOW, r1, r2, 0); break; /* lr */
	case 0xb904: move(insn, FULL, r1, r2, 0); break; /* lgr */
	case 0xb914: move(insn, SIGNED32, r1, r2, 0); break; /* lgfr */
	case 0xb916: move(insn, UNSIGNED32, r1, r2, 0); break; /* llgfr */
	case 0xb3c1: move(insn, FULL, FPR + r1, r2, 0); break; /* ldgr */
	case 0xb3cd: move(insn, FULL, r1, FPR + r2, 0); break; /* lgdr */
	case 0x28:   move(insn, FULL, FPR + r1, FPR + r2, 0); break; /* ldr */
	case 0xa78:  move(insn, LOW, r1, NO_REG, half); break; /* lhi */
	case 0xa79:  move(insn, FULL, r1, NO_REG, half); break; /* lghi */
	case 0xa5e:  move(insn, FULL, r1, NO_REG, logical); break; /* llilh */
	case 0xa5f:  move(insn, FULL, r1, NO_REG, logical >> 16); break; /* llill */
	case 0xc00:  move(insn, FULL, r1, NO_REG, place); insn->loads_address = true; break; /* larl */
	case 0xc01:  move(insn, FULL, r1, NO_REG, word); break; /* lgfi */
	case 0xc0f:  move(insn, FULL, r1, NO_REG, logical); break; /* llilf */

	case 0x12:   move(insn, LOW, r1, r2, 0); test(insn); break; /* ltr */
	case 0xb902: move(insn, FULL, r1, r2, 0); test(insn); break; /* ltgr */
	case 0xe312: indexed(insn, OP_LOAD, LOW, r1, f); test(insn); break; /* lt */
	case 0xe302: indexed(insn, OP_LOAD, FULL, r1, f); test(insn); break; /* ltg */
	case 0x1a:   operate(insn, OP_ADD, LOW, r1, r1, r2, 0); break; /* ar */
	case 0x1b:   operate(insn, OP_SUB, LOW, r1, r1, r2, 0); break; /* sr */
	case 0xb90a: /* algr */
	case 0xb908: operate(insn, OP_ADD, FULL, r1, r1, r2, 0); break; /* agr */
	case 0xb90b: /* slgr */
	case 0xb909: operate(insn, OP_SUB, FULL, r1, r1, r2, 0); break; /* sgr */
	case 0xb9e8: operate(insn, OP_ADD, FULL, r1, r2, r3, 0); break; /* agrk */
	case 0xb9e9: operate(insn, OP_SUB, FULL, r1, r2, r3, 0); break; /* sgrk */
	case 0xa7a:  operate(insn, OP_ADD, LOW, r1, r1, NO_REG, half); break; /* ahi */
	case 0xa7b:  operate(insn, OP_ADD, FULL, r1, r1, NO_REG, half); break; /* aghi */
	case 0xecd8: operate(insn, OP_ADD, LOW, r1, r2, NO_REG, half); break; /* ahik */
	case 0xecd9: operate(insn, OP_ADD, FULL, r1, r2, NO_REG, half); break; /* aghik */
	case 0xc28:  operate(insn, OP_ADD, FULL, r1, r1, NO_REG, word); break; /* agfi */
	case 0xc2a:  operate(insn, OP_ADD, FULL, r1, r1, NO_REG, logical); break; /* algfi */
	case 0xc24:  operate(insn, OP_ADD, FULL, r1, r1, NO_REG, -logical); break; /* slgfi */
	case 0x41:   /* la */
	case 0xe371: indexed(insn, OP_ADD, FULL, r1, f); break; /* lay */

	case 0x58:   /* l */
	case 0xe358: indexed(insn, OP_LOAD, LOW, r1, f); break; /* ly */
	case 0xe304: indexed(insn, OP_LOAD, FULL, r1, f); break; /* lg */
	case 0xe314: indexed(insn, OP_LOAD, SIGNED32, r1, f); break; /* lgf */
	case 0xe316: indexed(insn, OP_LOAD, UNSIGNED32, r1, f); break; /* llgf */
	case 0x68:   /* ld */
	case 0xed65: indexed(insn, OP_LOAD, FULL, FPR + r1, f); break; /* ldy */
	case 0xc48:  operate(insn, OP_LOAD, FULL, r1, NO_REG, NO_REG, place); break; /* lgrl */
	case 0xe308: indexed(insn, OP_ADD_LOAD, FULL, r1, f); break; /* ag */
	case 0xe318: indexed(insn, OP_ADD_LOAD, SIGNED32, r1, f); break; /* agf */
	case 0xeb04: multiple(insn, OP_LOAD, f); break; /* lmg */

	case 0x50:   /* st */
	case 0xe350: indexed(insn, OP_STORE, LOW, r1, f); break; /* sty */
	case 0xe324: indexed(insn, OP_STORE, FULL, r1, f); break; /* stg */
	case 0x60:   /* std */
	case 0xed67: indexed(insn, OP_STORE, FULL, FPR + r1, f); break; /* stdy */
	case 0xc4b:  operate(insn, OP_STORE, FULL, r1, NO_REG, NO_REG, place); break; /* stgrl */
	case 0xc4f:  operate(insn, OP_STORE, LOW, r1, NO_REG, NO_REG, place); break; /* strl */
	case 0xeb24: multiple(insn, OP_STORE, f); break; /* stmg */

	case 0x19:   compare(insn, SIGNED32, r1, r2, 0); break; /* cr */
	case 0x15:   compare(insn, UNSIGNED32, r1, r2, 0); break; /* clr */
	case 0xb920: compare(insn, FULL, r1, r2, 0); break; /* cgr */
	case 0xb921: compare(insn, UNSIGNED64, r1, r2, 0); break; /* clgr */
	case 0xa7e:  compare(insn, SIGNED32, r1, NO_REG, half); break; /* chi */
	case 0xa7f:  compare(insn, FULL, r1, NO_REG, half); break; /* cghi */
	case 0xc2d:  compare(insn, SIGNED32, r1, NO_REG, word); break; /* cfi */
	case 0xc2c:  compare(insn, FULL, r1, NO_REG, word); break; /* cgfi */
	case 0xc2f:  compare(insn, UNSIGNED32, r1, NO_REG, logical); break; /* clfi */
	case 0xc2e:  compare(insn, UNSIGNED64, r1, NO_REG, logical); break; /* clgfi */
		/* clang-format on */

	case 0xeb0d: /* sllg */
		if (f->base != NO_REG)
			return false;
		move(insn, FULL, r1, r2, 0);
		insn->shift = f->displacement & 63;
		break;
	default:
		return false;
	}
	return true;
}

static void jump(struct insn *insn, unsigned int when, unsigned int via,
		 uint64_t target)
{
	insn->flow = when ? FLOW_JUMP : FLOW_NEXT;
	insn->when = (uint8_t)when;
	insn->via = (uint8_t)via;
	insn->target = target;
}

static void jump_on_cc(struct insn *insn, unsigned int mask, unsigned int via,
		       uint64_t target)
{
	jump(insn, mask, via, target);
	insn->tests_cc = true;
	insn->keeps_cc = true;
	insn->is_padding = !mask;
}

/* Branch on count or index: it changes `reg`, and may go either way. */
static void loop(struct insn *insn, unsigned int reg, unsigned int via,
		 uint64_t target)
{
	jump(insn, WHEN_LOW | WHEN_HIGH, via, target);
	insn->clobbers = REG_BIT(reg);
}

static void call(struct insn *insn, unsigned int link, unsigned int via,
		 uint64_t target)
{
	jump(insn, WHEN_ALWAYS, via, target);
	insn->flow = FLOW_CALL;
	insn->link = (uint8_t)link;
}

/* The sixteen compare-and-branch opcodes are regular in their last byte. */
static void compare_and_jump(struct insn *insn, const struct fields *f,
			     uint64_t pc)
{
	bool logical = f->opcode & 0x01, narrow = f->opcode & 0x02;
	bool immediate = f->opcode & 0x08, based = f->opcode & 0x80;
	int64_t imm = logical ? field(f, 32, 8) : signed_field(f, 32, 8);
	unsigned int mask = (immediate ? f->r2 : field(f, 32, 4)) & 14;

	compare(insn, FULL, f->r1, immediate ? NO_REG : f->r2,
		immediate ? imm : 0);
	insn_width(insn, narrow ? 4 : 8, !logical);
	insn->keeps_cc = true;
	jump(insn, mask == 14 ? WHEN_ALWAYS : mask, based ? f->base : NO_REG,
	     based ? field(f, 20, 12) : relative(f, pc, 16));
}

static bool decode_branch(struct insn *insn, const struct fields *f,
			  uint64_t pc, uint64_t next)
{
	uint64_t displacement = (uint64_t)f->displacement;

	switch (f->opcode) {
	case 0x07: /* bcr; with r0 it goes nowhere */
		jump_on_cc(insn, f->r2 ? f->r1 : 0, f->r2, 0);
		break;
	case 0x47: /* bc */
		jump_on_cc(insn, f->r1, f->base, displacement);
		insn->index = (uint8_t)address_reg(f->r2);
		break;
	case 0xa74: /* brc */
		jump_on_cc(insn, f->r1, NO_REG, relative(f, pc, 16));
		break;
	case 0xc04: /* brcl */
		jump_on_cc(insn, f->r1, NO_REG, relative(f, pc, 32));
		break;
	case 0x05: /* balr */
	case 0x0d: /* basr; with r0 it only reads the pc */
		if (f->r2)
			call(insn, f->r1, f->r2, 0);
		else
			move(insn, FULL, f->r1, NO_REG, (int64_t)next);
		break;
	case 0x45: /* bal */
	case 0x4d: /* bas */
		call(insn, f->r1, f->base, displacement);
		insn->index = (uint8_t)address_reg(f->r2);
		break;
	case 0xa75: /* bras */
		call(insn, f->r1, NO_REG, relative(f, pc, 16));
		insn->may_skip_data = f->r1 != ISA_RA && insn->target > pc;
		break;
	case 0xc05: /* brasl */
		call(insn, f->r1, NO_REG, relative(f, pc, 32));
		break;
	case 0x06: /* bctr */
	case 0xb946: /* bctgr */
		if (!f->r2)
			return false;
		loop(insn, f->r1, f->r2, 0);
		break;
	case 0x46: /* bct */
	case 0xe346: /* bctg */
		insn->index = (uint8_t)address_reg(f->r2);
		/* fall through */
	case 0x86 ... 0x87: /* bxh, bxle */
	case 0xeb44 ... 0xeb45: /* bxhg, bxleg */
		loop(insn, f->r1, f->base, displacement);
		break;
	case 0x84 ... 0x85: /* brxh, brxle */
	case 0xa76 ... 0xa77: /* brct, brctg */
	case 0xec44 ... 0xec45: /* brxhg, brxlg */
		loop(insn, f->r1, NO_REG, relative(f, pc, 16));
		break;
	case 0xcc6: /* brcth */
		loop(insn, f->r1, NO_REG, relative(f, pc, 32));
		break;
	case 0xec64 ... 0xec65:
	case 0xec76 ... 0xec77:
	case 0xec7c ... 0xec7f:
	case 0xece4 ... 0xece5:
	case 0xecf6 ... 0xecf7:
	case 0xecfc ... 0xecff:
		compare_and_jump(insn, f, pc);
		break;
	case 0x0a: /* svc */
		insn->flow = FLOW_SYSTEM;
		insn->clobbers = REG_BIT(2);
		break;
	case 0x82: /* lpsw */
	case 0xb2b2: /* lpswe */
	case 0xeb71: /* lpswey */
	case 0xe347: /* bic: the target is in memory */
		insn->flow = FLOW_INVALID;
		break;
	default:
		return false;
	}
	return true;
}

void fwalk_decode(struct insn *insn, const struct fwalk_region *code,
		  uint64_t pc)
{
	struct fields f;
	uint64_t next;
	uint8_t length;

	insn_start(insn);
	if (!split(&f, &length, code, pc)) {
		insn->flow = FLOW_INVALID;
		return;
	}
	insn->length = length;
	next = pc + length;

	/* With r0, exrl runs its target unchanged: an expoline's branch, say. */
	if (f.opcode == EXRL && !f.r1) {
		uint64_t target = relative(&f, pc, 32);

		insn->is_executed = split(&f, &length, code, target);
		if (insn->is_executed)
			pc = target;
		else
			f.opcode = EXRL;
	}
	if (!decode_data(insn, &f, pc) && !decode_branch(insn, &f, pc, next))
		fwalk_decode_effects(insn, &f);
	if (f.opcode == EX && !f.r1) {
		insn_operate(insn, OP_SCRIBBLE, NO_REG, f.base,
			     address_reg(f.r2), f.displacement);
		insn->executes = true;
	}
}

void fwalk_decode_in(struct insn *insn, const struct fwalk_program *program,
		     uint64_t pc)
{
	fwalk_decode(insn, &program->code, pc);
}
