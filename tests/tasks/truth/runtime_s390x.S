/* The assembly of runtime.c. */
#include "../function.inc"

.macro enter
	stg	%r14, 112(%r15)
	aghi	%r15, -176
.endm

.macro leave
	lg	%r14, 176 + 112(%r15)
	aghi	%r15, 176
	br	%r14
.endm

.macro save_context
	stg	%r15, 0(%r2)
	stg	%r14, 8(%r2)
	stmg	%r6, %r13, 16(%r2)
.endm

	.text
next_function context_swap
	save_context
	lmg	%r6, %r13, 16(%r3)
	lg	%r14, 8(%r3)
	lg	%r15, 0(%r3)
	br	%r14

next_function context_call_on
	save_context
	lgr	%r15, %r4
	basr	%r14, %r3
	.word	0

/* As in OCaml, the handler's address is pushed, and a raise pops it. */
next_function try_call
	enter
	aghi	%r15, -16
	larl	%r1, 1f
	stg	%r1, 160(%r15)
	stgrl	%r15, handler
	basr	%r14, %r2
	.word	0
1:	brasl	%r14, probe
	leave

next_function raise_by_cut
	lgrl	%r15, handler
	lg	%r1, 160(%r15)
	aghi	%r15, 16
	br	%r1

next_function skips_word
	enter
	brasl	%r14, takes_word
	.long	0
	brasl	%r14, probe
	leave

next_function takes_word
	b	4(%r14)

/* An interpreter sets the link once, and every handler returns to its loop. */
next_function calls_two_by_hand
	enter
	lghi	%r3, 3
	larl	%r4, probe
	larl	%r14, 1f
1:	aghi	%r3, -1
	je	2f
	br	%r4
2:	leave

next_function interrupted
	nopr
	.globl	interrupted_here
interrupted_here:
	br	%r14

next_function preempt_without_link
	aghi	%r15, -176
	stg	%r14, 168(%r15)
	brasl	%r14, probe
	lg	%r14, 168(%r15)
	lg	%r1, 176(%r15)
	aghi	%r15, 192
	br	%r1

/* It jumps back into a frame that has returned, which then returns again. */
next_function revisits
	enter
	mvghi	160(%r15), 0
	brasl	%r14, returns_twice
	ltg	%r1, 160(%r15)
	jne	1f
	mvghi	160(%r15), 1
	aghi	%r15, -176
	lgr	%r14, %r3
	br	%r14
1:	leave

next_function returns_twice
	enter
	brasl	%r14, gives_link
	lgr	%r3, %r2
	brasl	%r14, probe
	leave

next_function gives_link
	lgr	%r2, %r14
	br	%r14
9:

	.bss
	.balign	8
handler: .zero	8
