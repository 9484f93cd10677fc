/*
 * A tracer swaps the return address for its own stub, and keeps the real one
 * aside. The stub's CFI says that its return address is undefined.
 */
#include "function.inc"

#ifdef __riscv
begin entry
	sd	ra, kept, t1
	lla	ra, on_return
	j	work
end entry

begin on_return
	.cfi_startproc
	.cfi_undefined ra
	ld	ra, kept
	ret
#else
begin entry
	stgrl	%r14, kept
	larl	%r14, on_return
	jg	work
end entry

begin on_return
	.cfi_startproc
	.cfi_undefined %r14
	lgrl	%r14, kept
	br	%r14
#endif
	.cfi_endproc
end on_return
