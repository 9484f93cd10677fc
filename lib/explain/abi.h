/* What the tracker must know of the calling convention. */
#ifndef ABI_H
#define ABI_H

#include "lib/fwalk/fwalk_effect.h"

#define ABI_BIT(reg) (UINT64_C(1) << (reg))

/* Registers are numbered as in struct fwalk_regs. riscv64's f0 is 32. */
struct abi {
	unsigned int fp;
	/* The last argument register that a call does not preserve. */
	unsigned int last_argument;
	uint64_t preserved; /* a callee gives these back; and the link register */
	uint64_t arguments;
	/* The bytes at a caller's sp that are its callee's to use. */
	uint64_t save_area;
	/* Where in them a backchain may lie. */
	uint64_t backchain[2];
};

extern const struct abi abi;

/* The register that a store takes, if libfwalk does not name it. */
unsigned int abi_stored_register(const uint8_t *instruction);

#endif
