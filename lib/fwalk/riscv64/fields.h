/* What the decoders of full and of compressed instructions share. */
#ifndef FWALK_FIELDS_H
#define FWALK_FIELDS_H

#include "insn.h"
#include "region.h"

#define T0 5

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
