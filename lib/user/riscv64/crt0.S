/*
 * The loader jumps here in user mode, with sp pointing at argc, which argv and
 * envp follow. Every call chain ends in this function.
 */
	.text
	.globl	_start
	.type	_start, @function
_start:
	.cfi_startproc
	.cfi_undefined ra		/* no caller, for walkers that read CFI */
	li	s0, 0			/* and for those that follow s0 */
	lla	tp, __tls_start
	mv	a0, sp
	call	__task_setup

	ld	a0, 0(sp)
	addi	a1, sp, 8
	ld	a2, environ
	call	main
	call	exit
	unimp				/* keeps that return address in _start */
	.cfi_endproc
	.size	_start, . - _start

	.section .note.GNU-stack, "", @progbits
