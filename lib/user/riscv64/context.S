/* Coroutines: saves and loads the registers of a ucontext_t, for ucontext.c. */
#include "../function.inc"
#include "context.h"

/* s0 to s11, and likewise fs0 to fs11. */
#define EACH_SAVED .irp n, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27

/* The context at a0 will resume as a return from this call, with 0. */
	.macro	save
	sd	ra, CONTEXT_X(0)(a0)
	sd	ra, CONTEXT_X(1)(a0)
	sd	sp, CONTEXT_X(2)(a0)
	sd	zero, CONTEXT_X(10)(a0)
	EACH_SAVED
	sd	x\n, CONTEXT_X(\n)(a0)
	fsd	f\n, CONTEXT_F(\n)(a0)
	.endr
	.endm

	.text
	function getcontext
	save
	tail	__context_get
	end	getcontext

	function swapcontext
	save
	tail	__context_swap
	end	swapcontext

	function __context_load
	mv	t2, a0
	ld	t1, CONTEXT_X(0)(t2)
	.irp	n, 10, 11, 12, 13, 14, 15, 16, 17
	ld	x\n, CONTEXT_X(\n)(t2)
	.endr
	EACH_SAVED
	fld	f\n, CONTEXT_F(\n)(t2)
	.endr
.Lswitch:
	EACH_SAVED
	ld	x\n, CONTEXT_X(\n)(t2)
	.endr
	ld	ra, CONTEXT_X(1)(t2)
	ld	sp, CONTEXT_X(2)(t2)
	jr	t1
.Lswitch_end:
	end	__context_load

/* A coroutine's chain ends here, as the main one does in _start. */
	function __context_start
	.cfi_undefined ra
	jalr	s1
	mv	a0, s2
	call	__context_end
	unimp				/* keeps that return address in here */
	end	__context_start

	/* Between two contexts there is no true chain. This marks those steps. */
	.section .framewalk.switch, "", @progbits
	.balign	8
	.quad	.Lswitch, .Lswitch_end

	.section .note.GNU-stack, "", @progbits
