/* The vDSO's code. It runs in problem state, as part of a task. */
#define SYS_SIGRETURN 119
#define SYS_RT_SIGRETURN 173
#define SYS_CLOCK_GETTIME 260

#define SAVE_AREA 160
#define SAVED_R14 112
#define WRAPPER_FRAME (SAVE_AREA + 8)

	.text

/*
 * A signal handler returns to one of these, with r15 at the signal frame. As in
 * Linux, the CFI says nothing of that frame, and no CFI covers the byte before,
 * where an unwinder would look a return address up. Unwinders know the svc by its
 * bytes, and from its number which of the two frames it is.
 */
.macro trampoline name, number
	.balign	16, 0x07		/* nopr */
	.globl	\name
	.type	\name, @function
\name:
	.cfi_startproc
	svc	\number
	.word	0			/* the pc while the call is served */
	.cfi_endproc
.endm

	trampoline __kernel_sigreturn, SYS_SIGRETURN
	.size	__kernel_sigreturn, . - __kernel_sigreturn

	trampoline __kernel_rt_sigreturn, SYS_RT_SIGRETURN
	.word	0, 0			/* 0.2.0's logs have addresses here */
	.size	__kernel_rt_sigreturn, . - __kernel_rt_sigreturn

/*
 * Some callers, Go among them, provide no save area, so Linux's vDSO is entered
 * through a wrapper that makes one. It cannot save r14 in its caller's frame,
 * and says so by a zero backchain:
 *
 *   +168 | the caller's frame |
 *   +160 | return address     |
 *        | save area          |
 * r15 -> | 0                  |
 */
	.globl	__kernel_clock_gettime
	.type	__kernel_clock_gettime, @function
__kernel_clock_gettime:
	.cfi_startproc
	aghi	%r15, -WRAPPER_FRAME
	.cfi_adjust_cfa_offset WRAPPER_FRAME
	.cfi_val_offset %r15, -SAVE_AREA	/* as in Linux: elfutils needs it */
	stg	%r14, SAVE_AREA(%r15)
	.cfi_rel_offset %r14, SAVE_AREA
	mvghi	0(%r15), 0
	brasl	%r14, vdso_read_clock
	lg	%r14, SAVE_AREA(%r15)
	.cfi_restore %r14
	aghi	%r15, WRAPPER_FRAME
	.cfi_adjust_cfa_offset -WRAPPER_FRAME
	.cfi_restore %r15
	br	%r14
	.cfi_endproc
	.size	__kernel_clock_gettime, . - __kernel_clock_gettime

/* The clock counts the task's own steps, and only the supervisor knows those. */
	.type	vdso_read_clock, @function
vdso_read_clock:
	.cfi_startproc
	stmg	%r14, %r15, SAVED_R14(%r15)
	.cfi_rel_offset %r14, SAVED_R14
	.cfi_rel_offset %r15, SAVED_R14 + 8
	lgr	%r1, %r15
	aghi	%r15, -SAVE_AREA
	.cfi_adjust_cfa_offset SAVE_AREA
	stg	%r1, 0(%r15)
	lghi	%r1, SYS_CLOCK_GETTIME
	svc	0
	lmg	%r14, %r15, SAVE_AREA + SAVED_R14(%r15)
	.cfi_restore %r14
	.cfi_restore %r15
	.cfi_adjust_cfa_offset -SAVE_AREA
	br	%r14
	.cfi_endproc
	.size	vdso_read_clock, . - vdso_read_clock
