/* Assembly with no CFI and no frame record, for no_cfi.c. */
	.text

/* long bare_leaf(long turns): counts down to 0, in a word on the stack. */
	.globl	bare_leaf
	.type	bare_leaf, @function
bare_leaf:
	addi	sp, sp, -16
1:	sd	a0, 8(sp)
	ld	a0, 8(sp)
	addi	a0, a0, -1
	bnez	a0, 1b
	addi	sp, sp, 16
	ret
	.size	bare_leaf, . - bare_leaf

/* long bare_non_leaf(callback, turns): callback(turns) + turns, kept in s0. */
	.globl	bare_non_leaf
	.type	bare_non_leaf, @function
bare_non_leaf:
	addi	sp, sp, -48
	sd	s0, 24(sp)
	sd	ra, 8(sp)
	mv	s0, a1
	mv	t1, a0
	mv	a0, a1
	jalr	t1
	add	a0, a0, s0
	ld	ra, 8(sp)
	ld	s0, 24(sp)
	addi	sp, sp, 48
	ret
	.size	bare_non_leaf, . - bare_non_leaf

	.section .note.GNU-stack, "", @progbits
