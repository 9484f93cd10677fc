/*
 * A recipe is what a RULE_EXPRESSION follows: DWARF expressions for a frame that
 * no other rule can describe. It is a byte of flags and then a list of steps:
 *
 *	what it finds | length | expression
 *
 * The first step finds the CFA, and each later one starts with that on its stack.
 * The last finds the pc. A carried register that no step finds is lost.
 */
#ifndef FWALK_RECIPE_H
#define FWALK_RECIPE_H

/* The caller's pc is an interrupted one, not a return address. */
#define RECIPE_INTERRUPTS 0x01

/* What a step finds. A lower number is an index among the carried registers. */
enum {
	RECIPE_CFA = 0xfd,
	RECIPE_SP = 0xfe,
	RECIPE_PC = 0xff,
};

enum {
	DW_OP_addr = 0x03,
	DW_OP_deref = 0x06,
	DW_OP_const1u = 0x08, /* to const8s, in pairs of unsigned and signed */
	DW_OP_const8s = 0x0f,
	DW_OP_constu = 0x10,
	DW_OP_consts = 0x11,
	DW_OP_dup = 0x12,
	DW_OP_drop = 0x13,
	DW_OP_over = 0x14,
	DW_OP_pick = 0x15,
	DW_OP_swap = 0x16,
	DW_OP_rot = 0x17,
	DW_OP_abs = 0x19,
	DW_OP_and = 0x1a,
	DW_OP_div = 0x1b,
	DW_OP_minus = 0x1c,
	DW_OP_mod = 0x1d,
	DW_OP_mul = 0x1e,
	DW_OP_neg = 0x1f,
	DW_OP_not = 0x20,
	DW_OP_or = 0x21,
	DW_OP_plus = 0x22,
	DW_OP_plus_uconst = 0x23,
	DW_OP_shl = 0x24,
	DW_OP_shr = 0x25,
	DW_OP_shra = 0x26,
	DW_OP_xor = 0x27,
	DW_OP_bra = 0x28,
	DW_OP_eq = 0x29,
	DW_OP_ge = 0x2a,
	DW_OP_gt = 0x2b,
	DW_OP_le = 0x2c,
	DW_OP_lt = 0x2d,
	DW_OP_ne = 0x2e,
	DW_OP_skip = 0x2f,
	DW_OP_lit0 = 0x30,
	DW_OP_reg0 = 0x50,
	DW_OP_breg0 = 0x70,
	DW_OP_regx = 0x90,
	DW_OP_bregx = 0x92,
	DW_OP_deref_size = 0x94,
	DW_OP_nop = 0x96,
};

#endif
