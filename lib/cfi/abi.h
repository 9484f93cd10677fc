/* What each ABI says of frames and registers, in DWARF's numbers. */
#ifndef CFI_ABI_H
#define CFI_ABI_H

#include <stdint.h>

#define CFI_BIT(reg) (UINT64_C(1) << (reg) % 64)

/* In a set of columns, it stands for the CFA. Neither ABI has register 0 saved. */
#define CFI_CFA 0

/* Declares `reg`, which is each member of a set in turn. */
#define cfi_each(reg, set)                               \
	for (unsigned int(reg) = 0; (reg) < 64; (reg)++) \
		if ((set) >> (reg)&1)

struct cfi_abi {
	unsigned int link, sp, frame;
	unsigned int first_float;
	uint64_t saved; /* the callee-saved registers, without sp */
	int32_t cfa_bias; /* the CFA, less sp at the function's entry */
};

#define CFI_EM_S390 22

static inline const struct cfi_abi *cfi_abi(unsigned int elf_machine)
{
	/* s0 to s11 and fs0 to fs11; r6 to r13 and f8 to f15. */
	static const struct cfi_abi riscv64 = { 1, 2, 8, 32, 0x0ffc03000ffc0300,
						0 };
	static const struct cfi_abi s390x = { 14, 15, 11, 16, 0xff003fc0, 160 };

	return elf_machine == CFI_EM_S390 ? &s390x : &riscv64;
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
