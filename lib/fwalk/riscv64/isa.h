/* The facts of the RISC-V psABI that the portable parts of libfwalk need. */
#ifndef FWALK_ISA_H
#define FWALK_ISA_H

#include <stdint.h>

#define ISA_ELF_MACHINE 243 /* EM_RISCV */
#define ISA_BIG_ENDIAN 0

#define ISA_RA 1
#define ISA_SP 2
#define ISA_FP 8
#define ISA_RESULT 10 /* of a system call */

/* Of a snapshot's registers, this many are general ones. */
#define ISA_GPRS 32
#define ISA_GENERAL 0xffffffffu

/* The link register of millicode: t0. */
#define ISA_OTHER_LINKS 0x00000020u

/* s0 to s11, sp, gp and tp: a call leaves them as they were. */
#define ISA_PRESERVED 0x0ffc031cu

/* The canonical frame address (CFA), less sp at the function's entry. */
#define ISA_CFA_BIAS 0

/* GCC and Clang save ra here, from the CFA, except in a variadic function. */
#define ISA_USUAL_RA_SLOT (-8)

/* No prologue saves sp. */
#define ISA_USUAL_SP_SLOT 0

/* The DWARF number of the vlenb register. */
#define ISA_DWARF_VLENB (4096 + 0xc22)

/* A DWARF register number as an index into a snapshot, or -1. */
static inline int isa_dwarf_register(uint64_t number)
{
	return number < 32 ? (int)number : -1;
}

/* Each register that a function saves costs two instructions. */
#define ISA_SAVES_AT_ONCE 0

#endif
