/* An s390x instruction taken apart, before any meaning is put on it. */
#ifndef FWALK_FIELDS_H
#define FWALK_FIELDS_H

#include "insn.h"
#include "region.h"

/* FPR n is register FPR + n of a snapshot. */
#define FPR 16

struct fields {
	/* The instruction, with its first byte in bits 47 to 40. */
	uint64_t bits;
	/* As the Principles of Operation write it: 0x18, 0xa7b, 0xe304. */
	unsigned int opcode;
	/* The first two register fields. r2 is also X2, R3 or a mask. */
	unsigned int r1;
	unsigned int r2;
	/* The first storage operand. */
	unsigned int base;
	int64_t displacement;
};

/* `width` bits, numbered from the left as in the Principles of Operation. */
static inline unsigned int field(const struct fields *f, unsigned int first,
				 unsigned int width)
{
	return (unsigned int)(f->bits >> (48 - first - width) &
			      ((1ull << width) - 1));
}

static inline int64_t signed_field(const struct fields *f, unsigned int first,
				   unsigned int width)
{
	return sign_extend(field(f, first, width), width);
}

/* In an address, r0 means no register. */
static inline unsigned int address_reg(unsigned int reg)
{
	return reg ? reg : NO_REG;
}

/* Sets what an instruction that decode.c does not model may overwrite. */
void fwalk_decode_effects(struct insn *insn, const struct fields *f);

#endif
