/*
 * Code built with -fPIC calls this to find a thread-local variable. In a static
 * program the linker removes every such call, but still wants the symbol.
 */
	.text
	.balign	2
	.globl	__tls_get_offset
	.type	__tls_get_offset, @function
__tls_get_offset:
	.cfi_startproc
	.short	0			/* an illegal instruction */
	.cfi_endproc
	.size	__tls_get_offset, . - __tls_get_offset

	.section .note.GNU-stack, "", @progbits
