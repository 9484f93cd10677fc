/* The roles that the riscv64 ABI gives to registers. */
#ifndef REGISTERS_H
#define REGISTERS_H

#define CPU_GENERAL_REGISTERS 32
#define CPU_LINK 1 /* ra */
#define CPU_SP 2
#define CPU_FRAME 8 /* s0 */
#define CPU_ARGUMENT 10 /* a0 */

#endif
