/* The assembly of escapes.c. A handler is two words on the stack, as in OCaml. */
#include "../function.inc"

.macro	begin name
	.balign	4
	function \name
	.cfi_startproc
.endm

.macro	finish name
	.cfi_endproc
	end	\name
.endm

#ifdef __riscv

.macro	enter
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	.cfi_offset ra, -8
.endm

.macro	leave slot=8
	ld	ra, \slot(sp)
	.cfi_restore ra
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
.endm

begin try_call
	enter
	lla	t2, 1f
	addi	sp, sp, -16
	.cfi_adjust_cfa_offset 16
	sd	t2, 8(sp)
	sd	sp, handler, t1
	jalr	a0
	addi	sp, sp, 16
	.cfi_adjust_cfa_offset -16
	j	2f
1:	call	probe
2:	leave
finish try_call

.macro	raise name, jump
begin \name
	ld	t1, handler
	mv	sp, t1
	.cfi_undefined ra
	ld	t2, 8(sp)
	addi	sp, sp, 16
	\jump	t2
finish \name
.endm

	raise	raise_by_jump, jr
	raise	raise_by_call, jalr

begin call_on
	enter
	sd	s1, 0(sp)
	.cfi_offset s1, -16
	mv	s1, sp
	.cfi_def_cfa_register s1
	mv	sp, a1
	jalr	a0
	unimp
finish call_on

begin has_label
	enter
	mv	t1, a0
	mv	a0, sp
	jalr	t1
	j	1f
.Llabel:
	call	probe
1:	leave
finish has_label

begin cut_to_label
	mv	sp, a0
	.cfi_undefined ra
	j	.Llabel
finish cut_to_label

begin branches_with_link
	enter
	lla	ra, 1f
	beqz	a0, passes_on
	call	passes_on
1:	leave
finish branches_with_link

begin passes_on
	tail	probe
finish passes_on

begin moves_link
	enter
	ld	t1, 8(sp)
	sd	t1, 0(sp)
	.cfi_offset ra, -16
	addi	t2, sp, 8
	lla	t1, 1f
	sd	t1, 0(t2)
	call	probe
1:	leave	0
finish moves_link

#else

.macro	enter
	stg	%r14, 112(%r15)
	.cfi_offset %r14, -48
	aghi	%r15, -160
	.cfi_def_cfa_offset 320
.endm

.macro	leave slot=272
	lg	%r14, \slot(%r15)
	.cfi_restore %r14
	aghi	%r15, 160
	.cfi_def_cfa_offset 160
	br	%r14
.endm

/* The link register passes the handler's address, and makes no call. */
begin try_call
	enter
	larl	%r14, 1f
#ifdef JUMP_OVER_HANDLER
	j	3f
1:	brasl	%r14, probe
	j	2f
#endif
3:	aghi	%r15, -16
	.cfi_adjust_cfa_offset 16
	stg	%r14, 160(%r15)
	stgrl	%r15, handler
	basr	%r14, %r2
	aghi	%r15, 16
	.cfi_adjust_cfa_offset -16
#ifndef JUMP_OVER_HANDLER
	j	2f
1:	brasl	%r14, probe
#endif
2:	leave
finish try_call

.macro	raise name, link
begin \name
	lgrl	%r15, handler
	.cfi_undefined %r14
	lg	%r1, 160(%r15)
	aghi	%r15, 16
	.ifb	\link
	br	%r1
	.else
	basr	\link, %r1
	.endif
finish \name
.endm

	raise	raise_by_jump
	raise	raise_by_call, %r14

begin call_on
	enter
	stg	%r8, 224(%r15)
	.cfi_offset %r8, -96
	lgr	%r8, %r15
	.cfi_def_cfa_register %r8
	lgr	%r15, %r3
	basr	%r14, %r2
	j	.+2
finish call_on

begin has_label
	enter
	lgr	%r1, %r2
	lgr	%r2, %r15
	basr	%r14, %r1
	j	1f
.Llabel:
	brasl	%r14, probe
1:	leave
finish has_label

begin cut_to_label
	lgr	%r15, %r2
	.cfi_undefined %r14
	j	.Llabel
finish cut_to_label

begin branches_with_link
	enter
	larl	%r14, 1f
	cgije	%r2, 0, passes_on
	brasl	%r14, passes_on
1:	leave
finish branches_with_link

begin passes_on
	jg	probe
finish passes_on

begin moves_link
	enter
	mvc	264(8, %r15), 272(%r15)
	.cfi_offset %r14, -56
	xc	272(8, %r15), 272(%r15)
	brasl	%r14, probe
	leave	264
finish moves_link

#endif
