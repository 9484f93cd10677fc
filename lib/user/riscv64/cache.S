/*
 * __riscv_flush_icache(start, end, flags), which __builtin___clear_cache and
 * GCC's trampolines call after they have written code. It returns 0 or -1.
 */
#define SYS_RISCV_FLUSH_ICACHE 259

	.text
	.globl	__riscv_flush_icache
	.type	__riscv_flush_icache, @function
__riscv_flush_icache:
	.cfi_startproc
	li	a7, SYS_RISCV_FLUSH_ICACHE
	ecall
	srai	a0, a0, 63
	ret
	.cfi_endproc
	.size	__riscv_flush_icache, . - __riscv_flush_icache

	.section .note.GNU-stack, "", @progbits
