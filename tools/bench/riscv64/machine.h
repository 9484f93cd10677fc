/* The benchmark's view of riscv64. */
#ifndef MACHINE_H
#define MACHINE_H

#include "fwalk.h"

#define MACHINE_NOP "nop"

/* A frame record, from the address that s0 holds. */
#define MACHINE_LINK (-16)
#define MACHINE_RETURN_ADDRESS (-8)

/* The registers as an interrupt here would find them. */
static inline __attribute__((always_inline)) void
machine_snapshot(struct fwalk_regs *regs)
{
	__asm__ volatile(".irp n, 1,2,8,9,18,19,20,21,22,23,24,25,26,27\n"
			 "sd x\\n, 8 * \\n(%1)\n"
			 ".endr\n"
			 "auipc %0, 0"
			 : "=r"(regs->pc)
			 : "r"(regs->reg)
			 : "memory");
}

static inline uint64_t machine_first_link(const struct fwalk_regs *regs)
{
	return regs->reg[8];
}

#endif
