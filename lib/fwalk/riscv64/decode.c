/* Decodes RV64GC, and knows which registers the standard extensions write. */
#include "fields.h"

#define CSRR_VLENB 0xc2202073 /* with any rd */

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
	} else if (!immediate && funct7 == 1 && size == 8 && funct3 == 0) {
		insn_operate(insn, OP_MULTIPLY, rd, rs1, rs2, 0);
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
		jump(insn, pc, rd, NO_REG, pc + jal_distance(word));
		break;
	case JALR:
		jump(insn, pc, rd, rs1, (uint64_t)imm);
		break;
	case BRANCH:
		branch(insn, funct3, rs1, reg_at(word, 20),
		       pc + branch_offset(word));
		break;
	case SYSTEM:
		if ((word & ~0xf80u) == CSRR_VLENB) {
			insn_operate(insn, OP_VLENB, rd, NO_REG, NO_REG, 0);
		} else if (funct3) {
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

void fwalk_decode(struct insn *insn, const struct fwalk_region *code,
		  uint64_t pc)
{
	/* Zero is the defined illegal instruction. */
	uint32_t half = region_holds(code, pc, 2) ?
				bytes_halfword(region_at(code, pc)) :
				0;

	insn_start(insn);
	if ((half & 3) != 3)
		fwalk_decode_compressed(insn, half, pc);
	else if ((half & 0x1f) != 0x1f && region_holds(code, pc, 4))
		decode_full(insn,
			    half | bytes_halfword(region_at(code, pc + 2))
					    << 16,
			    pc);
	else
		insn->flow = FLOW_INVALID;
}
