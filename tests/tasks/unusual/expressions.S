/*
 * CFI that no simple rule can hold. The frame's size is known only at run time,
 * and kept in a 4-byte word. The return address is stored inverted. The CFA lies
 * 32 bytes above the usual one, so sp has a rule too.
 */
#include "function.inc"

#ifdef __riscv
/* DW_CFA_def_cfa_expression: sp + the word at sp, + 32. */
#define CFA 0x0f, 8, 0x72, 0, 0x12, 0x94, 4, 0x22, 0x23, 32
/* DW_CFA_val_expression: ra = ~*(sp + 8). */
#define RETURN_ADDRESS 0x16, 1, 4, 0x72, 8, 0x06, 0x20

begin entry
	.cfi_startproc
	lw	t0, size
	sub	t1, sp, t0
	sw	t0, 0(t1)
	not	t2, ra
	sd	t2, 8(t1)
	mv	sp, t1
	.cfi_escape CFA
	.cfi_escape RETURN_ADDRESS
	.cfi_val_offset sp, -32
	call	work
	ld	ra, 8(sp)
	not	ra, ra
	lw	t0, 0(sp)
	add	sp, sp, t0
	.cfi_def_cfa sp, 0
	.cfi_restore ra
	.cfi_restore sp
	ret
	.cfi_endproc
end entry
#else
/* The same, with the words at sp + 160 and sp + 168, and a CFA 160 higher. */
#define CFA 0x0f, 9, 0x7f, 0xa0, 1, 0x12, 0x94, 4, 0x22, 0x23, 32
#define RETURN_ADDRESS 0x16, 14, 5, 0x7f, 0xa8, 1, 0x06, 0x20

begin entry
	.cfi_startproc
	lgfrl	%r0, size
	sgrk	%r1, %r15, %r0
	st	%r0, 160(%r1)
	lghi	%r3, -1
	xgrk	%r0, %r14, %r3
	stg	%r0, 168(%r1)
	lgr	%r15, %r1
	.cfi_escape CFA
	.cfi_escape RETURN_ADDRESS
	.cfi_val_offset %r15, -192
	brasl	%r14, work
	lghi	%r14, -1
	xg	%r14, 168(%r15)
	agf	%r15, 160(%r15)
	.cfi_def_cfa %r15, 160
	.cfi_restore %r14
	.cfi_restore %r15
	br	%r14
	.cfi_endproc
end entry
#endif

	.data
	.balign	4
size:	.long	208
