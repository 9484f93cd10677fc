/* The facts of the s390x ELF ABI that the portable parts of libfwalk need. */
#ifndef FWALK_ISA_H
#define FWALK_ISA_H

#define ISA_ELF_MACHINE 22 /* EM_S390 */
#define ISA_BIG_ENDIAN 1

#define ISA_RA 14
#define ISA_SP 15
#define ISA_FP 11

#endif
