/*
 * The loader jumps here in problem state, with r15 pointing at argc, which argv
 * and envp follow. Every call chain ends in this function.
 */
#define SAVE_AREA 160	/* a caller provides it, with the backchain at 0 */

	.text
	.globl	_start
	.type	_start, @function
_start:
	.cfi_startproc
	.cfi_undefined %r14		/* no caller, for walkers that read CFI */
	aghi	%r15, -SAVE_AREA
	.cfi_adjust_cfa_offset SAVE_AREA
	xc	0(SAVE_AREA, %r15), 0(%r15) /* and for those that follow links */

	larl	%r1, __tls_end		/* the thread pointer is a0:a1 */
	sar	%a1, %r1
	srlg	%r1, %r1, 32
	sar	%a0, %r1
	la	%r2, SAVE_AREA(%r15)
	brasl	%r14, __task_setup

	lg	%r2, SAVE_AREA(%r15)
	la	%r3, SAVE_AREA + 8(%r15)
	lgrl	%r4, environ
	brasl	%r14, main
	brasl	%r14, exit
	.word	0			/* keeps that return address in _start */
	.cfi_endproc
	.size	_start, . - _start

	.section .note.GNU-stack, "", @progbits
