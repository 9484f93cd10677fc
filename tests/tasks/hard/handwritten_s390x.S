/* Unusual frames, for handwritten.c. r2 is the callback and r3 its argument. */
#include "../function.inc"

.macro	call_back
	lgr	%r1, %r2
	lgr	%r2, %r3
	basr	%r14, %r1
	aghi	%r2, 1
.endm

.macro	push size=160
	stg	%r14, 112(%r15)
	aghi	%r15, -\size
.endm

.macro	pop size=160
	aghi	%r15, \size
	lg	%r14, 112(%r15)
.endm

	.text
	.balign	8

function link_in_saved
	stg	%r13, 104(%r15)
	lgr	%r13, %r14
	aghi	%r15, -160
	call_back
	lgr	%r4, %r13
	aghi	%r15, 160
	lg	%r13, 104(%r15)
	br	%r4
end link_in_saved

function frame_in_saved
	stmg	%r12, %r15, 96(%r15)
	lgr	%r12, %r15
	aghi	%r15, -160
	nill	%r15, 0xff00
	call_back
	lmg	%r12, %r15, 96(%r12)
	br	%r14
end frame_in_saved

function other_stack
	stmg	%r10, %r15, 80(%r15)
	lgr	%r10, %r15
	larl	%r15, spare_stack_end - 160
	call_back
	lmg	%r10, %r15, 80(%r10)
	br	%r14
end other_stack

function link_in_scratch
	lgr	%r5, %r14
	brasl	%r14, spares_r5
	lgr	%r14, %r5
	j	falls_through
end link_in_scratch

/* It returns as the kernel's expolines do. */
function spares_r5
	exrl	%r0, 1f
	j	.
1:	br	%r14
end spares_r5

function far_slot
	agfi	%r15, -100000
	stg	%r14, 160(%r15)
	call_back
	lg	%r14, 160(%r15)
	lay	%r15, 100000(%r15)
	br	%r14
end far_slot

function falls_through
	push	176
end falls_through
function fallen_into
	call_back
	pop	176
	br	%r14
end fallen_into

function local_subroutine
	push
	bras	%r14, 1f
	pop
	br	%r14
1:	push	192
	call_back
	pop	192
	br	%r14
end local_subroutine

/* The frame's size comes from a literal pool in the code. */
function reads_pc
	stmg	%r14, %r15, 112(%r15)
	basr	%r1, 0
	bras	%r1, 1f
	.quad	-200
1:	ag	%r15, 0(%r1)
	call_back
	lmg	%r14, %r15, 312(%r15)
	br	%r14
end reads_pc

	.globl	untyped
untyped:
	push
	call_back
	pop
	br	%r14

/* The table could change, so its contents say nothing. */
function writable_table
	push	208
	larl	%r1, cases
	sllg	%r4, %r3, 3
	lg	%r1, -8(%r4,%r1)
	br	%r1
.Lone:	call_back
	j	1f
.Ltwo:	call_back
1:	pop	208
	br	%r14
end writable_table

/* What follows each call of give_up has no frame. */
function past_no_return
	cgije	%r3, 0, 1f
	push
	cgijh	%r3, 0, 2f
	brasl	%r14, give_up
1:	lghi	%r2, 0
	br	%r14
2:	cgijh	%r3, 0, 4f
	brasl	%r14, give_up
3:	aghi	%r2, 0
	br	%r14
4:	call_back
	pop
	j	3b
end past_no_return

function with_fragment.cold
	call_back
	j	.Lrejoin
end with_fragment.cold

function with_fragment
	push	224
	j	with_fragment.cold
.Lrejoin:
	pop	224
	br	%r14
end with_fragment

function lying_cfi
	.cfi_startproc
	push	176
	.cfi_def_cfa_offset 320
	.cfi_offset %r14, -56
	call_back
	pop	176
	br	%r14
	.cfi_endproc
end lying_cfi

/* Stores that would run over the saved r14, on a path that is never taken. */
function dead_overrun
	push	176
	call_back
	cgijhe	%r2, 0, 1f
	xc	160(256,%r15), 160(%r15)
	la	%r1, 160(%r15)
	stg	%r0, 128(%r1)
1:	pop	176
	br	%r14
end dead_overrun

/* The old r15 is the backchain on the new stack: CFA = *r15 + 160. */
function linked_stack
	.cfi_startproc
	stg	%r14, 112(%r15)
	.cfi_offset %r14, -48
	larl	%r1, spare_stack_end - 160
	stg	%r15, 0(%r1)
	lgr	%r15, %r1
	.cfi_escape 0x0f, 6, 0x7f, 0, 0x06, 0x23, 0xa0, 0x01
	call_back
	lg	%r15, 0(%r15)
	.cfi_def_cfa %r15, 160
	lg	%r14, 112(%r15)
	br	%r14
	.cfi_endproc
end linked_stack

function hidden_size
	.cfi_startproc
	stg	%r14, 112(%r15)
	larl	%r1, frame_size
	sg	%r15, 0(%r1)
	.cfi_def_cfa_offset 400
	call_back
	pop	240
	br	%r14
	.cfi_endproc
end hidden_size

/* The CFI is right: r14 = -*(CFA - 48). */
function scrambled_link
	.cfi_startproc
	push
	.cfi_def_cfa_offset 320
	.cfi_offset %r14, -48
	lcgr	%r14, %r14
	stg	%r14, 272(%r15)
	.cfi_escape 0x16, 14, 5, 0x08, 48, 0x1c, 0x06, 0x1f
	call_back
	lg	%r14, 272(%r15)
	lcgr	%r14, %r14
	.cfi_restore %r14
	aghi	%r15, 160
	.cfi_def_cfa_offset 160
	br	%r14
	.cfi_endproc
end scrambled_link

/* The frame grows by the turn, and only a counter says how far. */
function push_loop
	push
	lghi	%r4, 3
1:	aghi	%r15, -16
	brctg	%r4, 1b
	call_back
	pop	208
	br	%r14
end push_loop

	.data
	.balign	8
cases:	.quad	.Lone, .Ltwo
frame_size:
	.quad	240

	.bss
	.balign	16
	.skip	16384
spare_stack_end:
