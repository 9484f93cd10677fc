/* The facts of the s390x ELF ABI that the portable parts of libfwalk need. */
#ifndef FWALK_ISA_H
#define FWALK_ISA_H

#include <stdint.h>

#define ISA_ELF_MACHINE 22 /* EM_S390 */
#define ISA_BIG_ENDIAN 1

#define ISA_RA 14
#define ISA_SP 15
#define ISA_FP 11
#define ISA_RESULT 2 /* of a system call */

/* Of a snapshot's registers, this many are general ones. The rest are FPRs. */
#define ISA_GPRS 16
#define ISA_GENERAL 0x0000ffffu

/* The link registers of trampolines and tracing hooks: r0 and r1. */
#define ISA_OTHER_LINKS 0x00000003u

/* r6 to r13, r15 and f8 to f15: a call leaves them as they were. */
#define ISA_PRESERVED 0xff00bfc0u

/* The canonical frame address (CFA), less sp at the function's entry. */
#define ISA_CFA_BIAS 160

/* The slot of r14 in the caller's save area, from the CFA. */
#define ISA_USUAL_RA_SLOT (-48)
#define ISA_USUAL_SP_SLOT (-40)

/* Vectors have a fixed length, so no DWARF register holds it. */
#define ISA_DWARF_VLENB UINT64_MAX

/*
 * A DWARF register number as an index into a snapshot, or -1. DWARF lists each
 * bank of eight FPRs with the even ones first: f0, f2, f4, f6, f1, f3, f5, f7.
 */
static inline int isa_dwarf_register(uint64_t number)
{
	if (number < ISA_GPRS)
		return (int)number;
	if (number >= 32)
		return -1;
	return (int)((number & 24) | (number & 3) << 1 | (number & 4) >> 2);
}

/* One instruction saves all the registers that a function needs. */
#define ISA_SAVES_AT_ONCE 1

#endif
