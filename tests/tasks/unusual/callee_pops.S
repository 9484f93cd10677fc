/* The callee removes its stack arguments, as tail-call conventions do. */
#include "function.inc"

#ifdef __riscv
begin entry
	.cfi_startproc
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	.cfi_offset ra, -8
	addi	sp, sp, -16
	.cfi_def_cfa_offset 32
	sd	a0, 0(sp)
	call	popper
	.cfi_def_cfa_offset 16
	call	work
	addi	a0, a0, -1
	ld	ra, 8(sp)
	.cfi_restore ra
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
end entry

begin popper
	.cfi_startproc
	ld	a0, 0(sp)
	addi	a0, a0, 1
	addi	sp, sp, 16
	.cfi_def_cfa_offset -16
	ret
	.cfi_endproc
end popper
#else
begin entry
	.cfi_startproc
	stg	%r14, 112(%r15)
	.cfi_offset %r14, -48
	aghi	%r15, -160
	.cfi_def_cfa_offset 320
	aghi	%r15, -16
	.cfi_def_cfa_offset 336
	stg	%r2, 160(%r15)
	brasl	%r14, popper
	.cfi_def_cfa_offset 320
	brasl	%r14, work
	aghi	%r2, -1
	lg	%r14, 272(%r15)
	.cfi_restore %r14
	aghi	%r15, 160
	.cfi_def_cfa_offset 160
	br	%r14
	.cfi_endproc
end entry

begin popper
	.cfi_startproc
	lg	%r2, 160(%r15)
	aghi	%r2, 1
	aghi	%r15, 16
	.cfi_def_cfa_offset 144
	br	%r14
	.cfi_endproc
end popper
#endif
