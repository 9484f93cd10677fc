/*
 * Code built with -fPIC calls this to find a thread-local variable. a0 points
 * at a module's number and an offset, from which the ABI has taken 0x800.
 */
	.text
	.globl	__tls_get_addr
	.type	__tls_get_addr, @function
__tls_get_addr:
	.cfi_startproc
	ld	a0, 8(a0)
	li	a1, 0x800
	add	a0, a0, a1
	add	a0, a0, tp
	ret
	.cfi_endproc
	.size	__tls_get_addr, . - __tls_get_addr

	.section .note.GNU-stack, "", @progbits
