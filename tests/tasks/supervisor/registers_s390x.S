/*
 * Gives every register a value of its own, runs on for a while, and writes them
 * all out: r0 to r15, v0 to v31 (whose left halves are f0 to f15), the access
 * registers, the FPC, and the four condition codes as they were read back.
 * The first three sets are loaded from the bytes 0, 1, 2, ... of `pattern`.
 */
#define SIZE (128 + 512 + 64)

	.machine z13
	.text

/* The operation sets a condition code, which must outlast some interrupts. */
.macro keep_cc slot, operation, operand
	\operation %r4, \operand
	nopr
	nopr
	ipm	%r3
	srl	%r3, 28
	stc	%r3, SIZE + 4 + \slot(%r1)
.endm

	.globl	main
	.type	main, @function
main:
	larl	%r1, pattern
	vlm	%v0, %v15, 128(%r1)
	vlm	%v16, %v31, 384(%r1)
	lam	%a0, %a15, 640(%r1)
	llilf	%r0, 0x00a80002		/* three flags; round up */
	sfpc	%r0
	lmg	%r0, %r15, 0(%r1)

	/* An unknown system call changes r2 alone. */
	svc	0
	lgrl	%r2, pattern + 16
	.rept	20
	nopr
	.endr

	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	stgrl	%r\n, dump + 8 * \n
	.endr
	larl	%r1, dump
	vstm	%v0, %v15, 128(%r1)
	vstm	%v16, %v31, 384(%r1)
	stam	%a0, %a15, 640(%r1)
	stfpc	SIZE(%r1)
	lghi	%r4, 5
	keep_cc	0, cghi, 5
	keep_cc	1, cghi, 6
	keep_cc	2, cghi, 4
	keep_cc	3, tmll, 1

	lghi	%r2, 1
	lgr	%r3, %r1
	lghi	%r4, SIZE + 8
	svc	4			/* write */
	lghi	%r2, 0
	svc	1			/* exit */
	.size	main, . - main

	.data
	.balign	16
pattern:
	.rept	SIZE
	.byte	(. - pattern) % 251
	.endr
dump:	.zero	SIZE + 8
	.section .note.GNU-stack, "", @progbits
