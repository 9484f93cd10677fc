/* The vDSO's code. It runs in U-mode, as part of a task. */
#define SYS_CLOCK_GETTIME 113
#define SYS_RT_SIGRETURN 139

	.text

/*
 * A signal handler returns here, with sp at the signal frame. As in Linux, the CFI
 * says nothing of that frame, and no CFI covers the byte before, where an unwinder
 * would look a return address up. Unwinders know the two instructions by their bytes.
 */
	.globl	__vdso_rt_sigreturn
	.type	__vdso_rt_sigreturn, @function
__vdso_rt_sigreturn:
	.cfi_startproc
	.cfi_signal_frame
	.option	push
	.option	norvc
	li	a7, SYS_RT_SIGRETURN
	ecall
	.option	pop
	.cfi_endproc
	c.unimp				/* the pc while the call is served */
	.2byte	0, 0			/* 0.2.0's logs have addresses here */
	.size	__vdso_rt_sigreturn, . - __vdso_rt_sigreturn

.macro push_record
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	sd	s0, 0(sp)
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	addi	s0, sp, 16
.endm

.macro pop_record
	ld	ra, 8(sp)
	.cfi_restore ra
	ld	s0, 0(sp)
	.cfi_restore s0
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
.endm

	.globl	__vdso_clock_gettime
	.type	__vdso_clock_gettime, @function
__vdso_clock_gettime:
	.cfi_startproc
	push_record
	jal	vdso_read_clock
	pop_record
	ret
	.cfi_endproc
	.size	__vdso_clock_gettime, . - __vdso_clock_gettime

/* The clock counts the task's own steps, and only the supervisor knows those. */
	.type	vdso_read_clock, @function
vdso_read_clock:
	.cfi_startproc
	push_record
	li	a7, SYS_CLOCK_GETTIME
	ecall
	pop_record
	ret
	.cfi_endproc
	.size	vdso_read_clock, . - vdso_read_clock
