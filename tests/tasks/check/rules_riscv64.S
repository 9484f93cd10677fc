/* Each function but `main` and `right` has one fault in its CFI. */
	.macro function name
	.type \name, @function
\name:	.cfi_startproc
	.endm

	.macro end name
	.cfi_endproc
	.size \name, . - \name
	.endm

	/* With no argument, its CFI is right. */
	.macro usual name, cfa=32, ra=-8, s2=-16, fs1=-24, late=0, stale=0
	function \name
	addi sp, sp, -32
	.if \late
	li a0, 0
	.endif
	.cfi_def_cfa_offset \cfa
	sd ra, 24(sp)
	sd s2, 16(sp)
	fsd fs1, 8(sp)
	.cfi_offset ra, \ra
	.cfi_offset s2, \s2
	.cfi_offset fs1, \fs1
	li s2, 7
	fcvt.d.l fs1, s2
	jal bare
	ld ra, 24(sp)
	ld s2, 16(sp)
	fld fs1, 8(sp)
	.cfi_restore ra
	.cfi_restore fs1
	.ifeq \stale
	.cfi_restore s2
	.endif
	addi sp, sp, 32
	.cfi_def_cfa_offset 0
	ret
	end \name
	.endm

	usual right
	usual wrong_cfa, cfa=48
	usual wrong_link, ra=-16
	usual wrong_slot, s2=-32
	usual wrong_float, fs1=-16
	usual late, late=1
	usual stale, stale=1

	.type bare, @function
bare:	ret
	.size bare, . - bare

	.globl main
	function main
	addi sp, sp, -16
	.cfi_def_cfa_offset 16
	sd ra, 8(sp)
	.cfi_offset ra, -8
	.irp name, right, wrong_cfa, wrong_link, wrong_slot, wrong_float, late, stale
	jal \name
	.endr
	ld ra, 8(sp)
	.cfi_restore ra
	addi sp, sp, 16
	.cfi_def_cfa_offset 0
	li a0, 0
	ret
	end main

	.section .note.GNU-stack, "", @progbits
