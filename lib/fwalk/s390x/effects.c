/*
 * What the rest of the z/Architecture overwrites. Most instructions write their
 * first operand, a general register, so the lists below name those that do
 * something else. Listing too much would lose track of r14 and r15 in, say, a
 * comparison; listing too little would keep a value that is gone.
 */
#include "fields.h"

/* clang-format off */

/* Comparisons, tests, traps and hints. */
static bool writes_nothing(unsigned int opcode)
{
	switch (opcode) {
	case 0x04: case 0x49: case 0x55: case 0x59: case 0x91: case 0x95:
	case 0x9a: case 0xaf: case 0xbd: case 0xc5: case 0xc7: case 0xd5:
	case 0xf9:
	case 0xa70 ... 0xa73: case 0xc62 ... 0xc6f: case 0xccd: case 0xccf:
	case 0x010b ... 0x010e:
	case 0xb24d ... 0xb24e: case 0xb299: case 0xb29d: case 0xb2b8 ... 0xb2bd:
	case 0xb2e8: case 0xb2f8 ... 0xb2fc: case 0xb384 ... 0xb385:
	case 0xb930 ... 0xb931: case 0xb960 ... 0xb961: case 0xb972 ... 0xb973:
	case 0xb9cd: case 0xb9cf: case 0xb9dd: case 0xb9df:
	case 0xe320 ... 0xe321: case 0xe330 ... 0xe331: case 0xe334: case 0xe336:
	case 0xe34d: case 0xe355: case 0xe359: case 0xe379: case 0xe3cd:
	case 0xe3cf: case 0xe554 ... 0xe55d:
	case 0xeb20 ... 0xeb23: case 0xeb2b: case 0xeb2f: case 0xeb51: case 0xeb55:
	case 0xeb9a: case 0xebc0: case 0xec70 ... 0xec73:
		return true;
	default:
		return false;
	}
}

/* How many bytes a plain store writes at its first storage operand, or 0. */
static unsigned int stored_bytes(const struct fields *f, bool *indexed)
{
	*indexed = f->opcode < 0x80 || f->opcode >> 8 == 0xe3 ||
		   f->opcode >> 8 == 0xed;
	switch (f->opcode) {
	case 0x42: case 0x92 ... 0x94: case 0x96 ... 0x97: case 0xe372:
	case 0xe3c3: case 0xeb52: case 0xeb54: case 0xeb56 ... 0xeb57:
		return 1;
	case 0x40: case 0xe33f: case 0xe370: case 0xe3c7: case 0xe544:
		return 2;
	case 0x70: case 0xb29c: case 0xe33e: case 0xe3cb: case 0xe54c:
	case 0xeb6a: case 0xeb6e: case 0xed66:
		return 4;
	case 0x4e: case 0xe325 ... 0xe326: case 0xe32f: case 0xe548: case 0xeb7a:
	case 0xeb7e:
		return 8;
	case 0xe32e: case 0xe38e:
		return 16;
	case 0xd1 ... 0xd4: case 0xd6 ... 0xd7: case 0xdc: case 0xe8:
		return field(f, 8, 8) + 1; /* mvc and its kin */
	default:
		return 0;
	}
}

/* Instructions that write no register, but may write memory. */
static bool writes_only_memory(unsigned int opcode)
{
	switch (opcode) {
	case 0x80: case 0x90: case 0x99: case 0x9b: case 0xac ... 0xad:
	case 0xb6 ... 0xb7: case 0xbe: case 0xd9 ... 0xdb: case 0xde: case 0xe1:
	case 0xe2: case 0xe9 ... 0xea: case 0xf0 ... 0xfd:
	case 0xc47: case 0xc80:
	case 0xb200 ... 0xb21a: case 0xb230 ... 0xb23c: case 0xb274 ... 0xb28f:
	case 0xb254: case 0xb2b1: case 0xe349: case 0xe500 ... 0xe50f: case 0xe560 ... 0xe561:
	case 0xeb0f: case 0xeb25 ... 0xeb26: case 0xeb2c ... 0xeb2d: case 0xeb90:
	case 0xeb9b: case 0xebe1: case 0xebe3: case 0xebf3:
	case 0xeda8 ... 0xeda9: case 0xedac ... 0xedad:
	case 0xe609 ... 0xe60f: case 0xe63d: case 0xe63f:
	case 0xe708 ... 0xe70e: case 0xe71a ... 0xe71b: case 0xe73e ... 0xe73f:
		return true;
	default:
		return false;
	}
}

/* Among the floating-point and vector opcodes, those with a general result. */
static bool yields_integer(unsigned int opcode)
{
	switch (opcode) {
	case 0x71: /* ms */
	case 0xb38c: case 0xb398 ... 0xb39e: case 0xb3a8 ... 0xb3ae:
	case 0xb3b8 ... 0xb3ba: case 0xb3c8 ... 0xb3ca: case 0xb3e1 ... 0xb3e3:
	case 0xb3e5: case 0xb3e7: case 0xb3e9 ... 0xb3eb: case 0xb3ed: case 0xb3ef:
	case 0xe650: case 0xe652: case 0xe721: case 0xe727:
		return true;
	default:
		return false;
	}
}

static uint32_t pair(unsigned int reg)
{
	return REG_BIT(reg) | REG_BIT(reg | 1);
}

static uint32_t range(unsigned int first, unsigned int last)
{
	uint32_t regs = REG_BIT(last);

	for (; first != last; first = (first + 1) % 16)
		regs |= REG_BIT(first);
	return regs;
}

/* Instructions that write several registers and no memory; else 0. */
static uint32_t several_registers(const struct fields *f)
{
	switch (f->opcode) {
	case 0x1c ... 0x1d: case 0x5c ... 0x5d: case 0x8c ... 0x8f:
	case 0xb3ea ... 0xb3eb:
	case 0xb90d: case 0xb91d: case 0xb983: case 0xb986 ... 0xb987:
	case 0xb996 ... 0xb997: case 0xb9ec: case 0xc84 ... 0xc85:
	case 0xe30d: case 0xe31d: case 0xe35c: case 0xe384: case 0xe386 ... 0xe387:
	case 0xe38f: case 0xe396 ... 0xe397:
		return pair(f->r1); /* products and quotients */
	case 0x0f: case 0xa9: case 0xb257: case 0xeb8f:
		return pair(f->r1) | pair(f->r2); /* long comparisons */
	case 0xb241: /* cksm */
		return REG_BIT(f->r1) | pair(f->r2);
	case 0xb25d ... 0xb25e: case 0xb98d: case 0xb9be: /* clst, srst, epsw */
		return REG_BIT(f->r1) | REG_BIT(f->r2);
	case 0xb9bd: case 0xb9bf: /* trtre, trte */
		return pair(f->r1) | REG_BIT(f->r2);
	case 0x98: case 0xeb96: case 0xeb98: case 0xef: /* load multiple */
		return range(f->r1, f->r2);
	case 0xd0: case 0xdd: /* trtr, trt */
		return REG_BIT(1) | REG_BIT(2);
	case 0x010a: /* pfpo */
		return REG_BIT(1) | REG_BIT(FPR) | REG_BIT(FPR + 2);
	case 0xc81: /* ectg */
		return pair(0) | REG_BIT(f->r1);
	default:
		return 0;
	}
}

/* Instructions that write both registers and memory; else 0. */
static uint32_t registers_with_memory(const struct fields *f)
{
	switch (f->opcode) {
	case 0xba: case 0xeb14: case 0xeb30: case 0xebe4 ... 0xebea:
	case 0xebf4 ... 0xebfa:
		return REG_BIT(f->r1); /* atomics */
	case 0xbb: case 0xc82: case 0xeb31: case 0xeb3e: case 0xb2a5:
		return pair(f->r1);
	case 0xb255: /* mvst */
		return REG_BIT(f->r1) | REG_BIT(f->r2);
	case 0xb990 ... 0xb993: /* translate */
		return pair(f->r1) | REG_BIT(f->r2);
	case 0x0e: case 0xa8: case 0xee: case 0xeb8e: case 0xb263:
	case 0xb2a6 ... 0xb2a7: case 0xb9b0 ... 0xb9b3: case 0xb91e:
	case 0xb928 ... 0xb92f: case 0xb938 ... 0xb93f:
		return pair(f->r1) | pair(f->r2); /* long moves, ciphers */
	case 0x44: case 0xc60: case 0xdf: /* ex, exrl: the target may be trt */
		return REG_BIT(1) | REG_BIT(2);
	case 0xb2b0: /* stfle */
		return REG_BIT(0);
	default:
		return 0;
	}
}

/* clang-format on */

static uint32_t first_operand(const struct fields *f)
{
	unsigned int family = field(f, 0, 8);
	bool is_vector = family == 0xe6 || family == 0xe7;
	bool is_float = (family >= 0x20 && family <= 0x3f) ||
			(family >= 0x60 && family <= 0x7f) || family == 0xb3 ||
			family == 0xed || f->opcode == 0xb22d ||
			(f->opcode >= 0xb244 && f->opcode <= 0xb245) ||
			(f->opcode >= 0xb951 && f->opcode <= 0xb95b);

	if (yields_integer(f->opcode) || !(is_float || is_vector))
		return REG_BIT(f->r1);
	/* The FPRs are the left halves of v0 to v15. */
	return is_vector && field(f, 36, 1) ? 0 : REG_BIT(FPR + f->r1);
}

void fwalk_decode_effects(struct insn *insn, const struct fields *f)
{
	bool indexed;
	unsigned int size = stored_bytes(f, &indexed);

	if (size) {
		insn_operate(insn, OP_STORE, NO_REG, f->base,
			     indexed ? address_reg(f->r2) : NO_REG,
			     f->displacement);
		insn_width(insn, size, false);
		return;
	}
	if (writes_nothing(f->opcode))
		return;
	insn->clobbers = registers_with_memory(f);
	if (insn->clobbers || writes_only_memory(f->opcode)) {
		insn->op = OP_SCRIBBLE;
		return;
	}
	insn->clobbers = several_registers(f);
	if (!insn->clobbers)
		insn->clobbers = first_operand(f);
}
