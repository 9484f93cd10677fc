/* Two versions of a function that calls its second argument. */
#include "function.inc"

.macro	stub size
#ifdef __riscv
	addi	sp, sp, -\size
	sd	ra, 8(sp)
	jalr	a1
	ld	ra, 8(sp)
	addi	sp, sp, \size
	ret
#else
	stmg	%r14, %r15, 112(%r15)
	aghi	%r15, -160 - \size
	basr	%r14, %r3
	lmg	%r14, %r15, 272 + \size(%r15)
	br	%r14
#endif
.endm

	.globl	after_end
begin after
	stub	16
after_end:
end after

	.section .arena, "awx", @progbits
begin before
	stub	32
end before
