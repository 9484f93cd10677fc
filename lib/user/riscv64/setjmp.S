/* setjmp and longjmp. A jmp_buf holds ra, sp, s0 to s11, then fs0 to fs11. */
#define RA 0
#define SP 8
#define S(n) (16 + 8 * n)
#define FS(n) (112 + 8 * n)
#define EACH_SAVED .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11

	.text
	.globl	setjmp, _setjmp
	.type	setjmp, @function
setjmp:
	.cfi_startproc
	sd	ra, RA(a0)
	sd	sp, SP(a0)
	EACH_SAVED
	sd	s\n, S(\n)(a0)
	fsd	fs\n, FS(\n)(a0)
	.endr
	li	a0, 0
	ret
	.cfi_endproc
	.size	setjmp, . - setjmp
	.set	_setjmp, setjmp

	.globl	longjmp, _longjmp
	.type	longjmp, @function
longjmp:
	.cfi_startproc
	seqz	t1, a1			/* setjmp must not return 0 again */
	add	a1, a1, t1
	mv	t1, a0
	mv	a0, a1

	/*
	 * From here on the caller's registers are being lost, so the CFI
	 * describes the frame that we are going to, whose state is all at t1.
	 */
.Lswitch:
	.cfi_def_cfa t1, 0
	.cfi_offset ra, RA
	.cfi_offset sp, SP
	EACH_SAVED
	.cfi_offset s\n, S(\n)
	.cfi_offset fs\n, FS(\n)
	.endr
	EACH_SAVED
	ld	s\n, S(\n)(t1)
	fld	fs\n, FS(\n)(t1)
	.endr
	ld	ra, RA(t1)
	ld	sp, SP(t1)
	ret
.Lswitch_end:
	.cfi_endproc
	.size	longjmp, . - longjmp
	.set	_longjmp, longjmp

	/* Between two contexts there is no true chain. This marks those steps. */
	.section .framewalk.switch, "", @progbits
	.balign	8
	.quad	.Lswitch, .Lswitch_end

	.section .note.GNU-stack, "", @progbits
