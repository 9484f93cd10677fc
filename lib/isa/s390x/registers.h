/* The roles that the s390x ABI gives to registers. */
#ifndef REGISTERS_H
#define REGISTERS_H

#define CPU_GENERAL_REGISTERS 16
#define CPU_FRAME 11
#define CPU_LINK 14
#define CPU_OTHER_LINKS 0x3u /* a set: r0 and r1, for tracing hooks */
#define CPU_SP 15
#define CPU_ARGUMENT 2

/* The bytes at a caller's sp that are its callee's to use. */
#define CPU_SAVE_AREA 160

#endif
