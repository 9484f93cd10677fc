/*
 * s390x: one thunk serves a computed goto and a return, as in GCC 14's code for z900.
 * The first label follows a call, so it looks like a return address too.
 */
#include "function.inc"

begin entry
	stmg	%r14, %r15, 112(%r15)
	aghi	%r15, -160
	larl	%r1, labels
	lg	%r5, 0(%r1)
	jg	thunk
	brasl	%r14, work
1:	brasl	%r14, work
	larl	%r1, labels
	lg	%r5, 8(%r1)
	jg	thunk
2:	lg	%r5, 272(%r15)
	lmg	%r14, %r15, 272(%r15)
	jg	thunk
end entry

begin thunk
	exrl	0, 3f
	j	.
3:	br	%r5
end thunk

	.data
	.balign	8
labels:	.quad	1b, 2b
