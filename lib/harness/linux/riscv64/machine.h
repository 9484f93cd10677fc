/* The shim's saved registers for riscv64. */
#ifndef SHIM_MACHINE_H
#define SHIM_MACHINE_H

#define CONFIG_RISCV 1
#define CONFIG_RISCV_ISA_C 1
#define STACK_ALIGN 16
#define GET_INSN_LENGTH(insn) (((insn)&3) == 3 ? 4UL : 2UL)
#define __NR_rt_sigreturn 139
#define shim_vdso_rt_sigreturn shim_vdso_code
#define VDSO_SYMBOL(base, name) \
	((void *)((unsigned long)(base) + shim_vdso_##name))

struct pt_regs {
	union {
		/* The pc, then x1 to x31 under their ABI names. */
		struct {
			unsigned long epc, ra, sp, gp, tp, t0, t1, t2, s0, s1;
			unsigned long a0, a1, a2, a3, a4, a5, a6, a7;
			unsigned long s2, s3, s4, s5, s6, s7, s8, s9, s10, s11;
			unsigned long t3, t4, t5, t6;
		};
		unsigned long shim_words[32];
	};
	unsigned long status, badaddr, cause, orig_a0;
};

static inline void shim_fill(struct pt_regs *to, const struct fwalk_regs *from)
{
	memcpy(to->shim_words, from->reg, sizeof(to->shim_words));
	to->epc = from->pc;
}

SHIM_REGISTER(instruction_pointer, epc)
SHIM_REGISTER(user_stack_pointer, sp)
SHIM_REGISTER(frame_pointer, s0)

#endif
