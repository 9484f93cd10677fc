/* The benchmark's view of s390x. */
#ifndef MACHINE_H
#define MACHINE_H

#include "fwalk.h"

#define MACHINE_NOP "nopr %r0"

/* The backchain and the saved r14, from the address of a frame. */
#define MACHINE_LINK 0
#define MACHINE_RETURN_ADDRESS 112

/* The registers as an interrupt here would find them. Only leaves use FPRs. */
static inline __attribute__((always_inline)) void
machine_snapshot(struct fwalk_regs *regs)
{
	__asm__ volatile("stmg %%r0, %%r15, 0(%1)\n"
			 "larl %0, ."
			 : "=d"(regs->pc)
			 : "a"(regs->reg)
			 : "memory");
}

static inline uint64_t machine_first_link(const struct fwalk_regs *regs)
{
	return *(const uint64_t *)regs->reg[15];
}

#endif
