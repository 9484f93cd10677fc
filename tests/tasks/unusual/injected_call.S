/* preempt() gives back the link register that injected_call.c has pushed. */
#include "function.inc"

	.globl spin_here
#ifdef __riscv
begin spin
	.cfi_startproc
	addi	a0, a0, 1
spin_here:
	addi	a0, a0, 1
	ret
	.cfi_endproc
end spin

begin preempt
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	a0, 0(sp)
	call	yield
	ld	a0, 0(sp)
	ld	t6, 8(sp)
	ld	ra, 16(sp)
	addi	sp, sp, 32
	jr	t6
end preempt
#else
begin spin
	.cfi_startproc
	aghi	%r2, 1
spin_here:
	aghi	%r2, 1
	br	%r14
	.cfi_endproc
end spin

begin preempt
	aghi	%r15, -176
	stg	%r14, 168(%r15)
	stg	%r2, 160(%r15)
	brasl	%r14, yield
	lg	%r2, 160(%r15)
	lg	%r1, 168(%r15)
	lg	%r14, 176(%r15)
	aghi	%r15, 184
	br	%r1
end preempt
#endif
