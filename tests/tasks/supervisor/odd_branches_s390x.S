/* Linking branches that are not calls, and a call that looks like one of them. */
#include "../function.inc"

function main
	stmg	%r14, %r15, 112(%r15)
	aghi	%r15, -160
	brasl	%r14, reads_pc
	brasl	%r14, skips_data
	brasl	%r14, ends_in_call
	.size	main, . - main

function reads_pc
	basr	%r1, 0
	bras	%r1, 1f
	.long	0			/* a literal pool */
1:	brasl	%r1, 2f
2:	exrl	0, 3f
3:	br	%r14
	.size	reads_pc, . - reads_pc

/* It looks just like a call to a local subroutine, until the function returns. */
function skips_data
	stmg	%r14, %r15, 112(%r15)
	aghi	%r15, -160
	lghi	%r1, 3
1:	bras	%r14, 2f
	.long	0
2:	brctg	%r1, 1b
	lmg	%r14, %r15, 272(%r15)
	br	%r14
	.size	skips_data, . - skips_data

function ends_in_call
	brasl	%r14, follows
	.size	ends_in_call, . - ends_in_call

function follows
	lghi	%r2, 0
	svc	1			/* exit */
	.size	follows, . - follows
