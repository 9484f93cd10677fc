/* The shim's saved registers for s390x. */
#ifndef SHIM_MACHINE_H
#define SHIM_MACHINE_H

#define CONFIG_S390 1
#define __NR_sigreturn 119
#define __NR_rt_sigreturn 173
#define shim_vdso_sigreturn shim_vdso_code
#define shim_vdso_rt_sigreturn (shim_vdso_code + 16)
#define VDSO_SYMBOL(task, name) \
	((task)->mm->context.vdso_base + shim_vdso_##name)
#define VDSO64_SYMBOL VDSO_SYMBOL

/* Linux's build generates these from the structures of <asm/stacktrace.h>. */
#define STACK_FRAME_OVERHEAD sizeof(struct stack_frame)
#define STACK_FRAME_USER_OVERHEAD sizeof(struct stack_frame_user)
#define STACK_FRAME_VDSO_OVERHEAD sizeof(struct stack_frame_vdso_wrapper)

typedef struct {
	unsigned long mask, addr;
} psw_t;

struct pt_regs {
	psw_t psw;
	unsigned long gprs[16];
	unsigned long orig_gpr2, flags, last_break;
	unsigned int int_code;
	const uint64_t *shim_fprs;
};

static inline void shim_fill(struct pt_regs *to, const struct fwalk_regs *from)
{
	/* Translation and interruptions on, problem state, 64-bit addresses. */
	to->psw = (psw_t){ 0x0705000180000000, from->pc };
	memcpy(to->gprs, from->reg, sizeof(to->gprs));
	to->shim_fprs = from->reg + ARRAY_SIZE(to->gprs);
}

/* As in Linux, thread.ufpu is stale until this is called. */
static inline void save_user_fpu_regs(void)
{
	for (int i = 0; i < 16; i++)
		current->thread.ufpu.vxrs[i].high = shim_regs->shim_fprs[i];
}

SHIM_REGISTER(instruction_pointer, psw.addr)
SHIM_REGISTER(user_stack_pointer, gprs[15])

#endif
