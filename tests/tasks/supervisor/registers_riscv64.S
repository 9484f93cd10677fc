/*
 * Gives every register a value of its own, runs on for a while, and writes them
 * all out: x1 to x31, f0 to f31, and fcsr. x[n] and f[n] hold PATTERN + n and
 * PATTERN + 32 + n, but for t6, which points at the dump.
 */
#define PATTERN 0x0123456789abcd00
#define ALL 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30

	.option	norelax
	.text
	.globl	main
	.type	main, @function
main:
	.irp	n, 0, ALL, 31
	li	t6, PATTERN + 32 + \n
	fmv.d.x	f\n, t6
	.endr
	li	t6, 0x75		/* round up; three exception flags */
	fscsr	t6
	.irp	n, ALL
	li	x\n, PATTERN + \n
	.endr
	lla	t6, dump

	/* An unknown system call changes a0 alone. */
	ecall
	li	a0, PATTERN + 10
	.rept	20
	nop
	.endr

	.irp	n, ALL, 31
	sd	x\n, 8 * (\n - 1)(t6)
	.endr
	.irp	n, 0, ALL, 31
	fsd	f\n, 8 * (31 + \n)(t6)
	.endr
	frcsr	a0
	sd	a0, 8 * 63(t6)

	li	a0, 1
	mv	a1, t6
	li	a2, 8 * 64
	li	a7, 64			/* write */
	ecall
	li	a0, 0
	li	a7, 93			/* exit */
	ecall
	.size	main, . - main

	.bss
	.balign	8
dump:	.zero	8 * 64
	.section .note.GNU-stack, "", @progbits
