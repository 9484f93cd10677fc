/* Each function but `main` and `right` has one fault in its CFI. */

/* Its DWARF number. The assembler would take %f9 for 25, which is f10. */
#define F9 28

	.macro function name
	.type \name, @function
\name:	.cfi_startproc
	.endm

	.macro end name
	.cfi_endproc
	.size \name, . - \name
	.endm

	/* With no argument, its CFI is right. */
	.macro usual name, cfa=336, link=-48, r12=-64, f9=-168, late=0, stale=0
	function \name
	stmg %r12, %r15, 96(%r15)
	.cfi_offset %r12, \r12
	.cfi_offset %r14, \link
	.cfi_offset %r15, -40
	aghi %r15, -176
	.if \late
	lghi %r2, 0
	.endif
	.cfi_def_cfa_offset \cfa
	std %f9, 168(%r15)
	.cfi_offset F9, \f9
	lghi %r12, 7
	cdgbr %f9, %r12
	brasl %r14, bare
	ld %f9, 168(%r15)
	.ifeq \stale
	.cfi_restore F9
	.endif
	lmg %r12, %r15, 272(%r15)
	.cfi_restore %r12
	.cfi_restore %r14
	.cfi_restore %r15
	.cfi_def_cfa_offset 160
	br %r14
	end \name
	.endm

	usual right
	usual wrong_cfa, cfa=344
	usual wrong_link, link=-64
	usual wrong_slot, r12=-80
	usual wrong_float, f9=-48
	usual late, late=1
	usual stale, stale=1

	.type bare, @function
bare:	br %r14
	.size bare, . - bare

	.globl main
	function main
	stmg %r14, %r15, 112(%r15)
	.cfi_offset %r14, -48
	.cfi_offset %r15, -40
	aghi %r15, -160
	.cfi_def_cfa_offset 320
	.irp name, right, wrong_cfa, wrong_link, wrong_slot, wrong_float, late, stale
	brasl %r14, \name
	.endr
	lghi %r2, 0
	lmg %r14, %r15, 272(%r15)
	.cfi_def_cfa_offset 160
	br %r14
	end main

	.section .note.GNU-stack, "", @progbits
