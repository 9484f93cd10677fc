/* The vDSO's code. It runs in U-mode, as part of a task. */
#include "lib/isa/riscv64/sigframe.h"

#define SYS_CLOCK_GETTIME 113
#define SYS_RT_SIGRETURN 139

/* ra has a saved value of its own, so the pc needs another column. */
#define PC_COLUMN 64

	.text

/*
 * A signal handler returns to the second instruction, with sp at the signal
 * frame. The first is for unwinders, which look a return address up minus one.
 * Those that read no CFI know the next two by their bytes.
 */
	.globl	__vdso_rt_sigreturn
	.type	__vdso_rt_sigreturn, @function
__vdso_rt_sigreturn:
	.cfi_startproc
	.cfi_signal_frame
	.cfi_return_column PC_COLUMN
	.cfi_offset PC_COLUMN, SIGFRAME_PC
	.irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	.cfi_offset x\n, SIGFRAME_REG(\n)
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	.cfi_offset f\n, SIGFRAME_FPR(\n)
	.endr
	.option	push
	.option	norvc
	nop
	li	a7, SYS_RT_SIGRETURN
	ecall
	.option	pop
	c.unimp				/* the pc while the call is served */
	.cfi_endproc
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
