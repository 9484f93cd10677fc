/* A struct direct_walker, from the two strings NAME and FILE. FILE is its program. */
	.section .direct_walkers, "a"
	.balign	8
	.quad	name, file, file_end

	.section .rodata.direct_walker, "a"
name:
	.asciz	NAME
	.balign	8
file:
	.incbin	FILE
file_end:
