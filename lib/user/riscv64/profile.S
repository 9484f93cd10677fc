/*
 * With -pg, each function calls this after its prologue. A task has no files to
 * write a profile to, so it only returns. A program may define its own.
 */
	.text
	.globl	_mcount
	.type	_mcount, @function
_mcount:
	.cfi_startproc
	ret
	.cfi_endproc
	.size	_mcount, . - _mcount

	.section .note.GNU-stack, "", @progbits
