/* Unusual frames, for handwritten.c. a0 is the callback and a1 its argument. */
#include "../function.inc"

.macro	call_back
	mv	t1, a0
	mv	a0, a1
	jalr	t1
	addi	a0, a0, 1
.endm

.macro	push size=16
	addi	sp, sp, -\size
	sd	ra, 8(sp)
.endm

.macro	pop size=16
	ld	ra, 8(sp)
	addi	sp, sp, \size
.endm

	.text

function link_in_saved
	addi	sp, sp, -16
	sd	s1, 0(sp)
	mv	s1, ra
	call_back
	mv	ra, s1
	ld	s1, 0(sp)
	addi	sp, sp, 16
	ret
end link_in_saved

function frame_in_saved
	push
	sd	s2, 0(sp)
	mv	s2, sp
	andi	sp, sp, -256
	call_back
	mv	sp, s2
	ld	s2, 0(sp)
	pop
	ret
end frame_in_saved

function other_stack
	push
	sd	s3, 0(sp)
	mv	s3, sp
	lla	sp, spare_stack_end
	call_back
	mv	sp, s3
	ld	s3, 0(sp)
	pop
	ret
end other_stack

/* The way of libgcc's division routines. */
function link_in_scratch
	mv	t0, ra
	jal	spares_t0
	mv	ra, t0
	j	falls_through
end link_in_scratch

function spares_t0
	nop
	ret
end spares_t0

function far_slot
	li	t1, 100000
	sub	sp, sp, t1
	sd	ra, 8(sp)
	call_back
	ld	ra, 8(sp)
	li	t1, 100000
	add	sp, sp, t1
	ret
end far_slot

function falls_through
	push	32
end falls_through
function fallen_into
	call_back
	pop	32
	ret
end fallen_into

function local_subroutine
	push
	jal	1f
	pop
	ret
1:	push	48
	call_back
	pop	48
	ret
end local_subroutine

function reads_pc
	push
	jal	1f
1:	jal	t2, 2f
	.quad	-1
2:	call_back
	pop
	ret
end reads_pc

	.globl	untyped
untyped:
	push
	call_back
	pop
	ret

/* The table could change, so its contents say nothing. */
function writable_table
	push	64
	lla	t1, cases
	slli	t2, a1, 3
	add	t1, t1, t2
	ld	t1, -8(t1)
	jr	t1
.Lone:	call_back
	j	1f
.Ltwo:	call_back
1:	pop	64
	ret
end writable_table

/* What follows each call of give_up has no frame. */
function past_no_return
	beqz	a1, 1f
	push
	bgtz	a1, 2f
	call	give_up
1:	li	a0, 0
	ret
2:	bgtz	a1, 4f
	call	give_up
3:	addi	a0, a0, 0
	ret
4:	call_back
	pop
	j	3b
end past_no_return

function with_fragment.cold
	call_back
	j	.Lrejoin
end with_fragment.cold

function with_fragment
	push	80
	j	with_fragment.cold
.Lrejoin:
	pop	80
	ret
end with_fragment

function lying_cfi
	.cfi_startproc
	push	32
	.cfi_def_cfa_offset 16
	.cfi_offset ra, -16
	call_back
	pop	32
	ret
	.cfi_endproc
end lying_cfi

/* Stores that would run over the saved ra, on a path that is never taken. */
function dead_overrun
	push
	call_back
	bgez	a0, 1f
	sw	zero, 8(sp)
	mv	t1, sp
	sd	zero, 8(t1)
1:	pop
	ret
end dead_overrun

/* The old sp is on the new stack: CFA = *(sp + 8) + 16. */
function linked_stack
	.cfi_startproc
	push
	.cfi_def_cfa_offset 16
	.cfi_offset ra, -8
	lla	t1, spare_stack_end - 16
	sd	sp, 8(t1)
	mv	sp, t1
	.cfi_escape 0x0f, 5, 0x72, 8, 0x06, 0x23, 16
	call_back
	ld	sp, 8(sp)
	.cfi_def_cfa sp, 16
	pop
	ret
	.cfi_endproc
end linked_stack

function hidden_size
	.cfi_startproc
	ld	t1, frame_size
	sub	sp, sp, t1
	.cfi_def_cfa_offset 96
	sd	ra, 8(sp)
	call_back
	pop	96
	ret
	.cfi_endproc
end hidden_size

/* The CFI is right: ra = ~*(CFA - 8). */
function scrambled_link
	.cfi_startproc
	push
	.cfi_def_cfa_offset 16
	.cfi_offset ra, -8
	not	ra, ra
	sd	ra, 8(sp)
	.cfi_escape 0x16, 1, 4, 0x38, 0x1c, 0x06, 0x20
	call_back
	ld	ra, 8(sp)
	not	ra, ra
	.cfi_restore ra
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
end scrambled_link

/* The frame grows by the turn, and only a counter says how far. */
function push_loop
	push
	li	t2, 3
1:	addi	sp, sp, -16
	addi	t2, t2, -1
	bnez	t2, 1b
	call_back
	addi	sp, sp, 48
	pop
	ret
end push_loop

	.data
	.balign	8
cases:	.quad	.Lone, .Ltwo
frame_size:
	.quad	96

	.bss
	.balign	16
	.skip	16384
spare_stack_end:
