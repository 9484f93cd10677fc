/* QEMU's loader jumps to _start in machine mode, with no firmware. */
#define REGS_PC 0		/* the layout of struct fwalk_regs */
#define REGS_REG 8

	.section .text.start, "ax"
	.globl	_start
	.type	_start, @function
_start:
	.cfi_startproc
	.cfi_undefined ra	/* every chain ends here */
	lla	sp, stack_end
	lla	t0, interrupt
	csrw	mtvec, t0
	call	main
	unimp
	.cfi_endproc
	.size	_start, . - _start

	.balign	4
interrupt:
	csrw	mscratch, x31
	lla	x31, regs
	.irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	sd	x\n, REGS_REG + 8 * \n(x31)
	.endr
	csrr	t0, mscratch
	sd	t0, REGS_REG + 8 * 31(x31)
	csrr	t0, mepc
	sd	t0, REGS_PC(x31)

	lla	sp, interrupt_stack_end
	mv	a0, x31
	call	on_interrupt

	.bss
	.balign	8
regs:	.skip	8 * 34

	.section .note.GNU-stack, "", @progbits
