/* The link and the old sp go on the new stack, so the CFA is not the old sp. */
#include "function.inc"

#ifdef __riscv
begin on_stack
	.cfi_startproc
	sd	ra, -8(a2)
	sd	sp, -16(a2)
	.cfi_def_cfa a2, 0
	.cfi_offset ra, -8
	.cfi_offset sp, -16
	addi	sp, a2, -16
	.cfi_def_cfa sp, 16
	jalr	a1
	ld	ra, 8(sp)
	.cfi_restore ra
	ld	sp, 0(sp)
	.cfi_def_cfa sp, 0
	.cfi_restore sp
	ret
	.cfi_endproc
end on_stack
#else
begin on_stack
	.cfi_startproc
	stmg	%r14, %r15, -16(%r4)
	lay	%r15, -176(%r4)
	.cfi_def_cfa %r15, 176
	.cfi_offset %r14, -16
	.cfi_offset %r15, -8
	basr	%r14, %r3
	lmg	%r14, %r15, 160(%r15)
	.cfi_def_cfa %r15, 160
	.cfi_restore %r14
	.cfi_restore %r15
	br	%r14
	.cfi_endproc
end on_stack
#endif
