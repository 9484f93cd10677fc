/* Decodes RV64GC, and knows which registers the standard extensions write. */
#include "insn.h"
#include "region.h"

#define T0 5
#define A0 10

enum opcode {
	LOAD = 0x03,
	LOAD_FP = 0x07,
	MISC_MEM = 0x0f,
	OP_IMM = 0x13,
	AUIPC = 0x17,
	OP_IMM_32 = 0x1b,
	STORE = 0x23,
	STORE_FP = 0x27,
	OP = 0x33,
	LUI = 0x37,
	OP_32 = 0x3b,
	MADD = 0x43,
	MSUB = 0x47,
	NMSUB = 0x4b,
	NMADD = 0x4f,
	OP_FP = 0x53,
	OP_V = 0x57,
	BRANCH = 0x63,
	JALR = 0x67,
	JAL = 0x6f,
	SYSTEM = 0x73,
};

/* Bits high to low of `word`, moved to bit `to`. */
static uint32_t bits(uint32_t word, unsigned int high, unsigned int low,
		     unsigned int to)
{
	return (word >> low & ((2u << (high - low)) - 1)) << to;
}

/* A five-bit register field. x0 is no register at all. */
static unsigned int reg_at(uint32_t word, unsigned int low)
{
	unsigned int reg = bits(word, low + 4, low, 0);

	return reg ? reg : NO_REG;
}

static void clobber(struct insn *insn, unsigned int reg)
{
	if (reg != NO_REG)
		insn->clobbers |= REG_BIT(reg);
}

static void add(struct insn *insn, unsigned int reg, unsigned int a,
		unsigned int b, int64_t imm, unsigned int size)
{
	insn_operate(insn, OP_ADD, reg, a, b, imm);
	insn_width(insn, size, true);
	insn->is_padding = reg == NO_REG && a == NO_REG && !imm;
}

static void access(struct insn *insn, enum insn_op op, unsigned int reg,
		   unsigned int base, int64_t offset, unsigned int size)
{
	insn_operate(insn, op, reg, base, NO_REG, offset);
	insn_width(insn, size, true);
}

static void shift_left(struct insn *insn, unsigned int reg, unsigned int a,
		       unsigned int b, uint32_t amount, unsigned int size)
{
	add(insn, reg, a, b, 0, size);
	insn->shift = (uint8_t)amount;
}

/* Only ra and t0 are link registers. Any other just receives the pc. */
static void jump(struct insn *insn, uint64_t pc, unsigned int link,
		 unsigned int via, uint64_t target)
{
	insn->via = (uint8_t)via;
	insn->target = target;
	insn->link = (uint8_t)link;
	insn->flow = link == ISA_RA || link == T0 ? FLOW_CALL : FLOW_JUMP;
	if (insn->flow == FLOW_JUMP && link != NO_REG)
		add(insn, link, NO_REG, NO_REG, (int64_t)(pc + insn->length),
		    8);
}

static void branch(struct insn *insn, uint32_t funct3, unsigned int a,
		   unsigned int b, uint64_t target)
{
	uint8_t when = funct3 & 4 ? WHEN_LOW : WHEN_EQUAL;

	insn_operate(insn, OP_COMPARE, NO_REG, a, b, 0);
	insn->is_signed = !(funct3 & 2);
	insn->flow = FLOW_JUMP;
	insn->when = funct3 & 1 ? when ^ (WHEN_EQUAL | WHEN_LOW | WHEN_HIGH) :
				  when;
	insn->target = target;
}

/* The four opcodes of integer arithmetic. Bit 3 marks the 32-bit forms. */
static void decode_arithmetic(struct insn *insn, uint32_t word)
{
	unsigned int rd = reg_at(word, 7), rs1 = reg_at(word, 15);
	unsigned int rs2 = reg_at(word, 20), size = word & 0x08 ? 4 : 8;
	uint32_t funct3 = bits(word, 14, 12, 0), funct7 = word >> 25;
	bool immediate = !(word & 0x20);

	if (immediate && funct3 == 0) {
		add(insn, rd, rs1, NO_REG, sign_extend(word >> 20, 12), size);
	} else if (immediate && funct3 == 1 && funct7 <= 1) {
		shift_left(insn, rd, rs1, NO_REG, bits(word, 25, 20, 0), size);
	} else if (!immediate && funct3 == 0 && (funct7 & ~0x20u) == 0) {
		insn_operate(insn, funct7 ? OP_SUB : OP_ADD, rd, rs1, rs2, 0);
		insn_width(insn, size, true);
	} else if (!immediate && funct7 == 0x10 && size == 8 && !(funct3 & 1)) {
		shift_left(insn, rd, rs1, rs2, funct3 / 2, size); /* shNadd */
	} else {
		clobber(insn, rd);
	}
}

static void decode_store(struct insn *insn, uint32_t word)
{
	uint32_t funct3 = bits(word, 14, 12, 0);
	bool is_float = (word & 0x7f) == STORE_FP;
	uint32_t offset = bits(word, 31, 25, 5) | bits(word, 11, 7, 0);

	if (funct3 > 3 || (is_float && funct3 == 0))
		insn->op = OP_SCRIBBLE; /* vectors and quads */
	else
		access(insn, OP_STORE, is_float ? NO_REG : reg_at(word, 20),
		       reg_at(word, 15), sign_extend(offset, 12), 1u << funct3);
}

static uint64_t jal_offset(uint32_t word)
{
	return (uint64_t)sign_extend(
		bits(word, 31, 31, 20) | bits(word, 30, 21, 1) |
			bits(word, 20, 20, 11) | bits(word, 19, 12, 12),
		21);
}

static uint64_t branch_offset(uint32_t word)
{
	return (uint64_t)sign_extend(
		bits(word, 31, 31, 12) | bits(word, 30, 25, 5) |
			bits(word, 11, 8, 1) | bits(word, 7, 7, 11),
		13);
}

static void decode_full(struct insn *insn, uint32_t word, uint64_t pc)
{
	unsigned int rd = reg_at(word, 7), rs1 = reg_at(word, 15);
	uint32_t funct3 = bits(word, 14, 12, 0), funct5 = word >> 27;
	int64_t imm = sign_extend(word >> 20, 12);
	uint64_t upper = (uint64_t)sign_extend(word & 0xfffff000, 32);

	insn->length = 4;
	switch (word & 0x7f) {
	case LOAD:
		access(insn, OP_LOAD, rd, rs1, imm, 1u << (funct3 & 3));
		insn->is_signed = funct3 < 4;
		break;
	case STORE:
	case STORE_FP:
		decode_store(insn, word);
		break;
	case OP_IMM:
	case OP_IMM_32:
	case OP:
	case OP_32:
		decode_arithmetic(insn, word);
		break;
	case LUI:
		add(insn, rd, NO_REG, NO_REG, (int64_t)upper, 8);
		break;
	case AUIPC:
		add(insn, rd, NO_REG, NO_REG, (int64_t)(pc + upper), 8);
		break;
	case JAL:
		jump(insn, pc, rd, NO_REG, pc + jal_offset(word));
		break;
	case JALR:
		jump(insn, pc, rd, rs1, (uint64_t)imm);
		break;
	case BRANCH:
		branch(insn, funct3, rs1, reg_at(word, 20),
		       pc + branch_offset(word));
		break;
	case SYSTEM:
		if (funct3) {
			clobber(insn, rd); /* CSR access */
		} else if (imm == 0 || imm == 1) {
			insn->flow = FLOW_SYSTEM; /* ecall, ebreak */
			clobber(insn, A0);
		} else if (imm == 0x102 || imm == 0x302) {
			insn->flow = FLOW_INVALID; /* sret, mret */
		}
		break;
	case OP_FP:
		/* Comparisons, and conversions and moves to an integer. */
		if (funct5 == 0x14 || funct5 == 0x18 || funct5 == 0x1c)
			clobber(insn, rd);
		break;
	case OP_V:
		/* vsetvl, and the reductions to an integer register. */
		if (funct3 == 7 || (funct3 == 2 && word >> 26 == 0x10))
			clobber(insn, rd);
		break;
	case LOAD_FP:
	case MADD:
	case MSUB:
	case NMSUB:
	case NMADD:
		break;
	default: /* atomics, cache-block operations, custom opcodes */
		insn->op = OP_SCRIBBLE;
		clobber(insn, rd);
	}
}

/* A three-bit register field: x8 to x15. */
static unsigned int short_reg_at(uint32_t half, unsigned int low)
{
	return 8 + bits(half, low + 2, low, 0);
}

static void decode_quadrant0(struct insn *insn, uint32_t half)
{
	unsigned int reg = short_reg_at(half, 2), base = short_reg_at(half, 7);
	uint32_t offset8 = bits(half, 12, 10, 3) | bits(half, 6, 5, 6);
	uint32_t offset4 = bits(half, 12, 10, 3) | bits(half, 6, 6, 2) |
			   bits(half, 5, 5, 6);
	uint32_t spn = bits(half, 12, 11, 4) | bits(half, 10, 7, 6) |
		       bits(half, 6, 6, 2) | bits(half, 5, 5, 3);

	switch (half >> 13) {
	case 0: /* c.addi4spn */
		if (spn)
			add(insn, reg, ISA_SP, NO_REG, spn, 8);
		else
			insn->flow = FLOW_INVALID;
		break;
	case 1: /* c.fld */
		break;
	case 2: /* c.lw */
		access(insn, OP_LOAD, reg, base, offset4, 4);
		break;
	case 3: /* c.ld */
		access(insn, OP_LOAD, reg, base, offset8, 8);
		break;
	case 4: /* Zcb's byte and halfword accesses */
		if (half & 0x800)
			insn->op = OP_SCRIBBLE;
		else
			clobber(insn, reg);
		break;
	case 5: /* c.fsd */
		access(insn, OP_STORE, NO_REG, base, offset8, 8);
		break;
	case 6: /* c.sw */
		access(insn, OP_STORE, reg, base, offset4, 4);
		break;
	default: /* c.sd */
		access(insn, OP_STORE, reg, base, offset8, 8);
	}
}

/* c.sub, c.subw and c.addw are modelled; shifts and logic only clobber. */
static void decode_short_arithmetic(struct insn *insn, uint32_t half)
{
	unsigned int reg = short_reg_at(half, 7);
	uint32_t which = half & 0x1c60;

	if (which != 0x0c00 && which != 0x1c00 && which != 0x1c20) {
		clobber(insn, reg);
		return;
	}
	insn_operate(insn, which & 0x20 ? OP_ADD : OP_SUB, reg, reg,
		     short_reg_at(half, 2), 0);
	insn_width(insn, which & 0x1000 ? 4 : 8, true);
}

static int64_t addi16sp_amount(uint32_t half)
{
	return sign_extend(bits(half, 12, 12, 9) | bits(half, 6, 6, 4) |
				   bits(half, 5, 5, 6) | bits(half, 4, 3, 7) |
				   bits(half, 2, 2, 5),
			   10);
}

static uint64_t short_jump_offset(uint32_t half)
{
	return (uint64_t)sign_extend(
		bits(half, 12, 12, 11) | bits(half, 11, 11, 4) |
			bits(half, 10, 9, 8) | bits(half, 8, 8, 10) |
			bits(half, 7, 7, 6) | bits(half, 6, 6, 7) |
			bits(half, 5, 3, 1) | bits(half, 2, 2, 5),
		12);
}

static uint64_t short_branch_offset(uint32_t half)
{
	return (uint64_t)sign_extend(
		bits(half, 12, 12, 8) | bits(half, 11, 10, 3) |
			bits(half, 6, 5, 6) | bits(half, 4, 3, 1) |
			bits(half, 2, 2, 5),
		9);
}

static void decode_quadrant1(struct insn *insn, uint32_t half, uint64_t pc)
{
	unsigned int rd = reg_at(half, 7);
	int64_t imm =
		sign_extend(bits(half, 12, 12, 5) | bits(half, 6, 2, 0), 6);

	switch (half >> 13) {
	case 0: /* c.addi */
	case 1: /* c.addiw */
		add(insn, rd, rd, NO_REG, imm, half >> 13 ? 4 : 8);
		break;
	case 2: /* c.li */
		add(insn, rd, NO_REG, NO_REG, imm, 8);
		break;
	case 3: /* c.addi16sp, c.lui */
		if (rd == ISA_SP)
			add(insn, rd, rd, NO_REG, addi16sp_amount(half), 8);
		else if (imm)
			add(insn, rd, NO_REG, NO_REG, imm * 4096, 8);
		break;
	case 4:
		decode_short_arithmetic(insn, half);
		break;
	case 5: /* c.j */
		jump(insn, pc, NO_REG, NO_REG, pc + short_jump_offset(half));
		break;
	default: /* c.beqz, c.bnez */
		branch(insn, half >> 13 & 1, short_reg_at(half, 7), NO_REG,
		       pc + short_branch_offset(half));
	}
}

static void decode_quadrant2(struct insn *insn, uint32_t half, uint64_t pc)
{
	unsigned int rd = reg_at(half, 7), rs2 = reg_at(half, 2);
	uint32_t bit12 = bits(half, 12, 12, 5);

	switch (half >> 13) {
	case 0: /* c.slli */
		shift_left(insn, rd, rd, NO_REG, bit12 | bits(half, 6, 2, 0),
			   8);
		break;
	case 1: /* c.fldsp */
		break;
	case 2: /* c.lwsp */
		access(insn, OP_LOAD, rd, ISA_SP,
		       bit12 | bits(half, 6, 4, 2) | bits(half, 3, 2, 6), 4);
		break;
	case 3: /* c.ldsp */
		access(insn, OP_LOAD, rd, ISA_SP,
		       bit12 | bits(half, 6, 5, 3) | bits(half, 4, 2, 6), 8);
		break;
	case 4:
		if (rs2 != NO_REG) /* c.add, c.mv */
			add(insn, rd, bit12 ? rd : NO_REG, rs2, 0, 8);
		else if (rd != NO_REG) /* c.jalr, c.jr */
			jump(insn, pc, bit12 ? ISA_RA : NO_REG, rd, 0);
		else /* c.ebreak */
			insn->flow = bit12 ? FLOW_SYSTEM : FLOW_INVALID;
		break;
	case 6: /* c.swsp */
		access(insn, OP_STORE, rs2, ISA_SP,
		       bits(half, 12, 9, 2) | bits(half, 8, 7, 6), 4);
		break;
	default: /* c.fsdsp, c.sdsp */
		access(insn, OP_STORE, half >> 13 == 7 ? rs2 : NO_REG, ISA_SP,
		       bits(half, 12, 10, 3) | bits(half, 9, 7, 6), 8);
	}
}

void fwalk_decode(struct insn *insn, const struct fwalk_region *code,
		  uint64_t pc)
{
	/* Zero is the defined illegal instruction. */
	uint32_t half = region_holds(code, pc, 2) ?
				bytes_halfword(region_at(code, pc)) :
				0;

	insn_start(insn);
	if ((half & 3) == 0)
		decode_quadrant0(insn, half);
	else if ((half & 3) == 1)
		decode_quadrant1(insn, half, pc);
	else if ((half & 3) == 2)
		decode_quadrant2(insn, half, pc);
	else if ((half & 0x1f) != 0x1f && region_holds(code, pc, 4))
		decode_full(insn,
			    half | bytes_halfword(region_at(code, pc + 2))
					    << 16,
			    pc);
	else
		insn->flow = FLOW_INVALID;
}
