/* Assembly with no CFI and no backchain, for no_cfi.c. */
	.text

/* long bare_leaf(long turns): counts down to 0, in a word on the stack. */
	.globl	bare_leaf
	.type	bare_leaf, @function
bare_leaf:
	aghi	%r15, -168
1:	stg	%r2, 160(%r15)
	lg	%r2, 160(%r15)
	brctg	%r2, 1b
	aghi	%r15, 168
	br	%r14
	.size	bare_leaf, . - bare_leaf

/* long bare_non_leaf(callback, turns): callback(turns) + turns, kept in r11. */
	.globl	bare_non_leaf
	.type	bare_non_leaf, @function
bare_non_leaf:
	aghi	%r15, -184
	stg	%r11, 176(%r15)
	stg	%r14, 160(%r15)
	lgr	%r11, %r3
	lgr	%r1, %r2
	lgr	%r2, %r3
	basr	%r14, %r1
	agr	%r2, %r11
	lg	%r14, 160(%r15)
	lg	%r11, 176(%r15)
	aghi	%r15, 184
	br	%r14
	.size	bare_non_leaf, . - bare_non_leaf

	.section .note.GNU-stack, "", @progbits
