/* A call that is made by loading the link register and jumping. */
#include "function.inc"

#ifdef __riscv
begin entry
	.cfi_startproc
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	.cfi_offset ra, -8
	lla	ra, 1f
	j	work
1:	ld	ra, 8(sp)
	.cfi_restore ra
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
end entry
#else
begin entry
	.cfi_startproc
	stg	%r14, 112(%r15)
	.cfi_offset %r14, -48
	aghi	%r15, -160
	.cfi_def_cfa_offset 320
	larl	%r14, 1f
	jg	work
1:	lg	%r14, 272(%r15)
	.cfi_restore %r14
	aghi	%r15, 160
	.cfi_def_cfa_offset 160
	br	%r14
	.cfi_endproc
end entry
#endif
