/* What each ABI says of frames and registers, in DWARF's numbers. */
#ifndef CFI_ABI_H
#define CFI_ABI_H

#include <stdbool.h>
#include <stdint.h>

#define CFI_BIT(reg) (UINT64_C(1) << (reg) % 64)

/* In a set of columns, it stands for the CFA. Neither ABI has register 0 saved. */
#define CFI_CFA 0

/* riscv64's count of the bytes in a vector register. */
#define CFI_VLENB (4096 + 0xc22)

/* Declares `reg`, which is each member of a set in turn. */
#define cfi_each(reg, set)                                                 \
	for (unsigned int(reg) = 0; (reg) < 64 && (set) >> (reg); (reg)++) \
		if ((set) >> (reg)&1)

struct cfi_abi {
	unsigned int link, sp, frame;
	unsigned int first_float;
	uint64_t saved; /* the callee-saved registers, without sp */
	uint64_t fixed; /* no call changes them, and they need no rules */
	int32_t cfa_bias; /* the CFA, less sp at the function's entry */
	int32_t save_area; /* the bytes from sp up that a callee may overwrite */
	/* Else sp needs a rule, like a callee-saved register, once it has moved. */
	bool sp_is_cfa;
	bool is_big_endian;
};

#define CFI_EM_S390 22

/* A file that has this section is Go's, which has an ABI of its own. */
#define CFI_GO_SECTION ".go.buildinfo"

static inline const struct cfi_abi *cfi_abi(unsigned int elf_machine)
{
	static const struct cfi_abi riscv64 = {
		.link = 1,
		.sp = 2,
		.frame = 8,
		.first_float = 32,
		.saved = 0x0ffc03000ffc0300, /* s0 to s11, fs0 to fs11 */
		.fixed = 0x18, /* gp and tp */
		.sp_is_cfa = true,
	};
	static const struct cfi_abi s390x = {
		.link = 14,
		.sp = 15,
		.frame = 11,
		.first_float = 16,
		.saved = 0xff003fc0, /* r6 to r13, f8 to f15 */
		.cfa_bias = 160,
		.save_area = 160,
		.is_big_endian = true,
	};

	return elf_machine == CFI_EM_S390 ? &s390x : &riscv64;
}

static inline void cfi_abi_change_to_go(struct cfi_abi *abi)
{
	abi->saved = 0;
	abi->save_area = 0;
}

/* s390x lists each bank of eight FPRs with the even ones first: f0, f2, f4, f6, f1... */
static inline unsigned int cfi_float_number(const struct cfi_abi *abi,
					    unsigned int column)
{
	if (abi->first_float == 32)
		return column - 32;
	return (column & 8) | (column & 3) << 1 | (column & 4) >> 2;
}

#endif
