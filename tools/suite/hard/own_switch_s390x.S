/* own_switch(from, to), for own_switch.c. Its coroutines use no FP registers. */
	.text
	.globl	own_switch
	.type	own_switch, @function
own_switch:
	stmg	%r6, %r15, 32(%r2)
1:	lmg	%r6, %r15, 32(%r3)
	br	%r14
2:	.size	own_switch, . - own_switch

	.section .framewalk.switch, "", @progbits
	.balign	8
	.quad	1b, 2b

	.section .note.GNU-stack, "", @progbits
