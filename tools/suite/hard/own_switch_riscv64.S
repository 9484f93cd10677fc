/* own_switch(from, to), for own_switch.c. Its coroutines use no FP registers. */
#define EACH_SAVED .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11

	.text
	.globl	own_switch
	.type	own_switch, @function
own_switch:
	EACH_SAVED
	sd	s\n, 8 * \n(a0)
	.endr
	sd	ra, 96(a0)
	sd	sp, 104(a0)
1:	EACH_SAVED
	ld	s\n, 8 * \n(a1)
	.endr
	ld	ra, 96(a1)
	ld	sp, 104(a1)
	ret
2:	.size	own_switch, . - own_switch

	.section .framewalk.switch, "", @progbits
	.balign	8
	.quad	1b, 2b

	.section .note.GNU-stack, "", @progbits
