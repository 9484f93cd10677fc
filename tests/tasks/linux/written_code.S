/* For written_code.c: the function that it copies, and the section for the copy. */
	.text
	.globl	stub, stub_end
	.type	stub, @function
stub:
#ifdef __riscv
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	s0, 0(sp)
	addi	s0, sp, 16
	jalr	a1
	ld	ra, 8(sp)
	ld	s0, 0(sp)
	addi	sp, sp, 16
	ret
#else
	stmg	%r14, %r15, 112(%r15)
	lgr	%r1, %r15
	aghi	%r15, -160
	stg	%r1, 0(%r15)
	basr	%r14, %r3
	lmg	%r14, %r15, 272(%r15)
	br	%r14
#endif
stub_end:
	.size	stub, . - stub

	.section .arena, "awx", @progbits
	.globl	arena
	.balign	8
arena:	.zero	128

	.section .note.GNU-stack, "", @progbits
