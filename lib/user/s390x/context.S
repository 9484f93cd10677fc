/* Coroutines: saves and loads the registers of a ucontext_t, for ucontext.c. */
#include "../function.inc"
#include "context.h"

#define EACH_SAVED_FPR .irp n, 8, 9, 10, 11, 12, 13, 14, 15

/* The context at r2 will resume as a return from this call, with 0. */
	.macro	save
	stg	%r14, CONTEXT_ADDRESS(%r2)
	mvghi	CONTEXT_R(2)(%r2), 0
	stmg	%r6, %r15, CONTEXT_R(6)(%r2)
	EACH_SAVED_FPR
	std	%f\n, CONTEXT_F(\n)(%r2)
	.endr
	.endm

	.text
	function getcontext
	save
	jg	__context_get
	end	getcontext

	function swapcontext
	save
	jg	__context_swap
	end	swapcontext

	function __context_load
	lg	%r1, CONTEXT_ADDRESS(%r2)
.Lswitch:
	EACH_SAVED_FPR
	ld	%f\n, CONTEXT_F(\n)(%r2)
	.endr
	lmg	%r2, %r15, CONTEXT_R(2)(%r2)
	br	%r1
.Lswitch_end:
	end	__context_load

/* A coroutine's chain ends here, as the main one does in _start. */
	function __context_start
	.cfi_undefined %r14
	basr	%r14, %r7
	lgr	%r2, %r8
	brasl	%r14, __context_end
	.word	0			/* keeps that return address in here */
	end	__context_start

	/* Between two contexts there is no true chain. This marks those steps. */
	.section .framewalk.switch, "", @progbits
	.balign	8
	.quad	.Lswitch, .Lswitch_end

	.section .note.GNU-stack, "", @progbits
