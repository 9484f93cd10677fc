/* QEMU jumps to _start in supervisor state and 64-bit mode, with DAT off. */
#define REGS_PC 0		/* the layout of struct fwalk_regs */
#define REGS_REG 8

#define EXTERNAL_OLD_PSW 0x130	/* in the lowcore */
#define EXTERNAL_NEW_PSW 0x1b0
#define SCRATCH 0x200

#define SAVE_AREA 160

	.section .text.start, "ax"
	.globl	_start
	.type	_start, @function
_start:
	.cfi_startproc
	.cfi_undefined %r14	/* every chain ends here */
	larl	%r15, stack_end - SAVE_AREA
	llihl	%r0, 1		/* 64-bit, with interrupts masked */
	oilh	%r0, 0x8000
	larl	%r1, interrupt
	stmg	%r0, %r1, EXTERNAL_NEW_PSW
	brasl	%r14, main
	.word	0
	.cfi_endproc
	.size	_start, . - _start

/* Code that uses the FPU would need f0 to f15 stored too, after r15. */
interrupt:
	stmg	%r0, %r15, SCRATCH
	larl	%r2, regs
	mvc	REGS_REG(8 * 16, %r2), SCRATCH
	mvc	REGS_PC(8, %r2), EXTERNAL_OLD_PSW + 8

	larl	%r15, interrupt_stack_end - SAVE_AREA
	brasl	%r14, on_interrupt

	.bss
	.balign	8
regs:	.skip	8 * 34

	.section .note.GNU-stack, "", @progbits
