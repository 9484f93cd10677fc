/* The facts of the RISC-V psABI that the portable parts of libfwalk need. */
#ifndef FWALK_ISA_H
#define FWALK_ISA_H

#define ISA_ELF_MACHINE 243 /* EM_RISCV */
#define ISA_BIG_ENDIAN 0

#define ISA_RA 1
#define ISA_SP 2
#define ISA_FP 8

#endif
