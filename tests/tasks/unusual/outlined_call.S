/*
 * riscv64: outlined code as Clang writes it. It is called through t0 and changes
 * its caller's frame pointer, but its CFI is that of any function's entry.
 */
#include "function.inc"

begin entry
	.cfi_startproc
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	.cfi_offset ra, -8
	sd	s0, 0(sp)
	.cfi_offset s0, -16
	jal	t0, outlined_start
	call	work
	jal	t0, outlined_end
	.cfi_restore ra
	.cfi_restore s0
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
end entry

begin outlined_start
	.cfi_startproc
	mv	s0, a0
	jr	t0
	.cfi_endproc
end outlined_start

begin outlined_end
	.cfi_startproc
	ld	ra, 8(sp)
	ld	s0, 0(sp)
	jr	t0
	.cfi_endproc
end outlined_end
