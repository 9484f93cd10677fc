/* Linking branches that are not calls, and a call that looks like one of them. */
#include "../function.inc"

	.option	norelax

function main
	addi	sp, sp, -16
	sd	ra, 8(sp)
	jal	reads_pc
	jal	skips_data
	jal	ends_in_call
	.size	main, . - main

function reads_pc
	mv	t1, ra
	jal	1f
1:	jal	t0, 2f
2:	mv	ra, t1
	ret
	.size	reads_pc, . - reads_pc

/* It looks just like a call to a local subroutine, until the function returns. */
function skips_data
	addi	sp, sp, -16
	sd	ra, 8(sp)
	li	t1, 3
1:	jal	2f
	.word	0
2:	addi	t1, t1, -1
	bnez	t1, 1b
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
	.size	skips_data, . - skips_data

function ends_in_call
	jal	follows
	.size	ends_in_call, . - ends_in_call

function follows
	li	a0, 0
	li	a7, 93			/* exit */
	ecall
	.size	follows, . - follows
