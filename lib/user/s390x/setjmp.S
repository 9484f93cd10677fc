/* setjmp and longjmp. A jmp_buf holds r6 to r15, then f8 to f15. */
#define R(n) (8 * (n - 6))
#define F(n) (80 + 8 * (n - 8))
#define EACH_GPR .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define EACH_FPR .irp n, 8, 9, 10, 11, 12, 13, 14, 15

	.text
	.globl	setjmp, _setjmp
	.type	setjmp, @function
setjmp:
	.cfi_startproc
	stmg	%r6, %r15, R(6)(%r2)
	EACH_FPR
	std	%f\n, F(\n)(%r2)
	.endr
	lghi	%r2, 0
	br	%r14
	.cfi_endproc
	.size	setjmp, . - setjmp
	.set	_setjmp, setjmp

	.globl	longjmp, _longjmp
	.type	longjmp, @function
longjmp:
	.cfi_startproc
	lgr	%r1, %r2
	ltgfr	%r2, %r3		/* setjmp must not return 0 again */
	jnz	.Lswitch
	lghi	%r2, 1

	/*
	 * From here on the caller's registers are being lost, so the CFI
	 * describes the frame that we are going to, whose state is all at r1.
	 */
.Lswitch:
	.cfi_def_cfa %r1, 0
	EACH_GPR
	.cfi_offset %r\n, R(\n)
	.endr
	EACH_FPR
	.cfi_offset %f\n, F(\n)
	.endr
	EACH_FPR
	ld	%f\n, F(\n)(%r1)
	.endr
	lmg	%r6, %r15, R(6)(%r1)
	br	%r14
.Lswitch_end:
	.cfi_endproc
	.size	longjmp, . - longjmp
	.set	_longjmp, longjmp

	/* Between two contexts there is no true chain. This marks those steps. */
	.section .framewalk.switch, "", @progbits
	.balign	8
	.quad	.Lswitch, .Lswitch_end

	.section .note.GNU-stack, "", @progbits
