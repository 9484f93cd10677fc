/*
 * With -pg, each function calls one of these. A task has no files to write a
 * profile to, so they only return. A program may define its own.
 */
	.text
	.weak	_mcount, mcount		/* GCC's name, and Clang's */
	.type	_mcount, @function
_mcount:
	.cfi_startproc
	br	%r14
	.cfi_endproc
	.size	_mcount, . - _mcount
	.set	mcount, _mcount

/* With -mfentry the call comes first of all, and links through r0. */
	.weak	__fentry__
	.type	__fentry__, @function
__fentry__:
	.cfi_startproc
	.cfi_return_column %r0
	lgr	%r1, %r0		/* a branch to r0 would not be taken */
	br	%r1
	.cfi_endproc
	.size	__fentry__, . - __fentry__

	.section .note.GNU-stack, "", @progbits
