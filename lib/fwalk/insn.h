/*
 * One machine instruction, in terms that both ISAs share: what it does to the
 * registers and memory (`op`, `clobbers`), and where control goes (`flow`).
 * Only what moves stack pointers, return addresses and jump tables is described
 * exactly. Of the rest we say which registers it overwrites.
 */
#ifndef FWALK_INSN_H
#define FWALK_INSN_H

#include "fwalk.h"

/* As an operand it reads as zero; as a destination it discards. */
#define NO_REG 0xff

#define REG_BIT(reg) (1u << (reg))

/* The lowest member of a set. RV64I cannot count zeros, so this hashes. */
static inline unsigned int lowest(uint32_t set)
{
	static const uint8_t position[32] = { 0,  1,  2,  6,  3,  11, 7,  16,
					      4,  14, 12, 21, 8,  23, 17, 26,
					      31, 5,  10, 15, 13, 20, 22, 25,
					      30, 9,  19, 24, 29, 18, 28, 27 };

	return position[(set & -set) * 0x04653adfu >> 27];
}

/* "address" is a + b + imm. */
enum insn_op {
	OP_NONE,
	OP_ADD, /* reg = (a << shift) + b + imm, cut to `size` bytes */
	OP_SUB, /* reg = a - b, cut to `size` bytes */
	OP_LOAD, /* `count` registers from reg on = memory at address */
	OP_ADD_LOAD, /* reg += memory at address */
	OP_STORE, /* the reverse of OP_LOAD; unknown data if reg is NO_REG */
	OP_SCRIBBLE, /* writes memory, we do not know where */
	OP_COMPARE, /* compares a with b + imm, as `size` bytes */
	OP_MULTIPLY, /* reg = a * b */
	OP_VLENB, /* reg = the number of bytes in a vector register */
	OP_PUSH, /* stores the registers `list` just below sp; then sp -= imm */
	OP_POP, /* the reverse. A jump that it makes comes after the loads */
};

enum insn_flow {
	FLOW_NEXT,
	FLOW_JUMP, /* to target + via + index, if `when` holds */
	FLOW_CALL, /* likewise, leaving the return address in `link` */
	FLOW_SYSTEM, /* enters the supervisor, which may resume after it */
	FLOW_INVALID,
};

/* Outcomes of a comparison. The bits are those of an s390x branch mask. */
#define WHEN_EQUAL 8
#define WHEN_LOW 4
#define WHEN_HIGH 2
#define WHEN_ALWAYS 15

struct insn {
	uint64_t imm;
	uint64_t target;
	uint32_t clobbers; /* registers set to values that we do not model */
	uint32_t list; /* OP_PUSH, OP_POP: the lowest has the lowest address */
	uint16_t size;
	uint8_t length;

	uint8_t op;
	uint8_t reg;
	uint8_t a;
	uint8_t b;
	uint8_t shift;
	uint8_t count;
	bool is_signed; /* how `size` bytes widen, or compare */
	bool low_half; /* the upper half of `reg` keeps its old bits */

	uint8_t flow;
	uint8_t via;
	uint8_t index;
	uint8_t link;
	/*
	 * A jump tests its own OP_COMPARE, or else with `tests_cc` an earlier
	 * one, provided that all that lies between `keeps_cc`.
	 */
	uint8_t when;
	bool tests_cc;
	bool keeps_cc;
	bool compares_result; /* sets the condition code by comparing `reg` with 0 */

	bool may_skip_data; /* a call that may only leap over a literal pool */
	bool executes; /* it runs the instruction at a + b + imm, unchanged */
	bool is_executed; /* all this describes the target of such an instruction */
	bool loads_address; /* an OP_ADD of a whole pc-relative address */
	bool is_padding; /* a no-op of the kind that aligns code */
};

static inline void insn_start(struct insn *insn)
{
	*insn = (struct insn){ .length = 2,
			       .size = 8,
			       .count = 1,
			       .reg = NO_REG,
			       .a = NO_REG,
			       .b = NO_REG,
			       .via = NO_REG,
			       .index = NO_REG,
			       .when = WHEN_ALWAYS };
}

static inline void insn_operate(struct insn *insn, enum insn_op op,
				unsigned int reg, unsigned int a,
				unsigned int b, int64_t imm)
{
	insn->op = (uint8_t)op;
	insn->reg = (uint8_t)reg;
	insn->a = (uint8_t)a;
	insn->b = (uint8_t)b;
	insn->imm = (uint64_t)imm;
}

static inline void insn_width(struct insn *insn, unsigned int size,
			      bool is_signed)
{
	insn->size = (uint16_t)size;
	insn->is_signed = is_signed;
}

/* The i-th register of a load or store. s390x wraps from r15 to r0. */
static inline unsigned int insn_nth_reg(const struct insn *insn, unsigned int i)
{
	return i ? (insn->reg + i) % 16 : insn->reg;
}

/* Is `reg` among those that it stores, loads or computes? */
static inline bool insn_moves(const struct insn *insn, unsigned int reg)
{
	for (unsigned int i = 0; insn->reg != NO_REG && i < insn->count; i++) {
		if (insn_nth_reg(insn, i) == reg)
			return true;
	}
	return false;
}

/* Does it copy `reg`, or add something to it? */
static inline bool insn_adds(const struct insn *insn, unsigned int reg)
{
	return insn->op == OP_ADD && (insn->a == reg || insn->b == reg);
}

/* The set of all registers that it writes, but for a call's link register. */
static inline uint32_t insn_written(const struct insn *insn)
{
	uint32_t set = insn->clobbers;

	if (insn->op == OP_PUSH || insn->op == OP_POP)
		return set | REG_BIT(insn->a) |
		       (insn->op == OP_POP ? insn->list : 0);
	if (insn->op == OP_STORE || insn->reg == NO_REG)
		return set;
	for (unsigned int i = 0; i < insn->count; i++)
		set |= REG_BIT(insn_nth_reg(insn, i));
	return set;
}

/* Outside `code`, or if it is no instruction, the flow is FLOW_INVALID. */
void fwalk_decode(struct insn *insn, const struct fwalk_region *code,
		  uint64_t pc);

/* The same, with the encodings whose meaning depends on the program. */
void fwalk_decode_in(struct insn *insn, const struct fwalk_program *program,
		     uint64_t pc);

#endif
