/* The roles that the riscv64 ABI gives to registers. */
#ifndef REGISTERS_H
#define REGISTERS_H

#define CPU_GENERAL_REGISTERS 32
#define CPU_LINK 1 /* ra */
#define CPU_OTHER_LINK 5 /* t0, for millicode */
#define CPU_OTHER_LINKS (1u << CPU_OTHER_LINK)
#define CPU_SP 2
#define CPU_FRAME 8 /* s0 */
#define CPU_ARGUMENT 10 /* a0 */

/* The bytes at a caller's sp that are its callee's to use. */
#define CPU_SAVE_AREA 0

#endif
