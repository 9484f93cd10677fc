/* What the decoders of full and of compressed instructions share. */
#ifndef FWALK_FIELDS_H
#define FWALK_FIELDS_H

#include "insn.h"
#include "region.h"

#define T0 5
#define A0 10

/* Bits high to low of `word`, moved to bit `to`. */
static inline uint32_t bits(uint32_t word, unsigned int high, unsigned int low,
			    unsigned int to)
{
	return (word >> low & ((2u << (high - low)) - 1)) << to;
}

/* A five-bit register field. x0 is no register at all. */
static inline unsigned int reg_at(uint32_t word, unsigned int low)
{
	unsigned int reg = bits(word, low + 4, low, 0);

	return reg ? reg : NO_REG;
}

/* From a jal, and from a c.j, to its target. */
static inline uint64_t jal_distance(uint32_t word)
{
	return (uint64_t)sign_extend(
		bits(word, 31, 31, 20) | bits(word, 30, 21, 1) |
			bits(word, 20, 20, 11) | bits(word, 19, 12, 12),
		21);
}

static inline uint64_t c_j_distance(uint32_t half)
{
	return (uint64_t)sign_extend(
		bits(half, 12, 12, 11) | bits(half, 11, 11, 4) |
			bits(half, 10, 9, 8) | bits(half, 8, 8, 10) |
			bits(half, 7, 7, 6) | bits(half, 6, 6, 7) |
			bits(half, 5, 3, 1) | bits(half, 2, 2, 5),
		12);
}

static inline void clobber(struct insn *insn, unsigned int reg)
{
	if (reg != NO_REG)
		insn->clobbers |= REG_BIT(reg);
}

static inline void add(struct insn *insn, unsigned int reg, unsigned int a,
		       unsigned int b, int64_t imm, unsigned int size)
{
	insn_operate(insn, OP_ADD, reg, a, b, imm);
	insn_width(insn, size, true);
	insn->is_padding = reg == NO_REG && a == NO_REG && !imm;
}

static inline void access(struct insn *insn, enum insn_op op, unsigned int reg,
			  unsigned int base, int64_t offset, unsigned int size)
{
	insn_operate(insn, op, reg, base, NO_REG, offset);
	insn_width(insn, size, true);
}

static inline void shift_left(struct insn *insn, unsigned int reg,
			      unsigned int a, unsigned int b, uint32_t amount,
			      unsigned int size)
{
	add(insn, reg, a, b, 0, size);
	insn->shift = (uint8_t)amount;
}

/* Only ra and t0 are link registers. Any other just receives the pc. */
static inline void jump(struct insn *insn, uint64_t pc, unsigned int link,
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

static inline void branch(struct insn *insn, uint32_t funct3, unsigned int a,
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

void fwalk_decode_compressed(struct insn *insn, uint32_t half, uint64_t pc);

#endif
