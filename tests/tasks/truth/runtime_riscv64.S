/* The assembly of runtime.c. */
#include "../function.inc"

#define EACH_SAVED .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11

.macro enter
	addi	sp, sp, -16
	sd	ra, 8(sp)
.endm

.macro leave
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
.endm

.macro save_context
	sd	sp, 0(a0)
	sd	ra, 8(a0)
	EACH_SAVED
	sd	s\n, 16 + 8 * \n(a0)
	.endr
.endm

	.text
next_function context_swap
	save_context
	EACH_SAVED
	ld	s\n, 16 + 8 * \n(a1)
	.endr
	ld	ra, 8(a1)
	ld	sp, 0(a1)
	ret

next_function context_call_on
	save_context
	mv	sp, a2
	jalr	a1
	unimp

/* As in OCaml, the handler's address is pushed, and a raise pops it. */
next_function try_call
	enter
	addi	sp, sp, -16
	lla	t1, 1f
	sd	t1, 0(sp)
	sd	sp, handler, t1
	sd	s0, 8(sp)
	jalr	a0
	unimp
1:	call	probe
	leave

next_function raise_by_cut
	ld	t1, handler
	mv	sp, t1
	ld	t1, 0(sp)
	ld	s0, 8(sp)
	addi	sp, sp, 16
	jr	t1

next_function skips_word
	enter
	call	takes_word
	.word	0
	call	probe
	leave

next_function takes_word
	jalr	zero, 4(ra)

/* An interpreter sets the link once, and every handler returns to its loop. */
next_function calls_two_by_hand
	enter
	li	t3, 3
	lla	t4, probe
	lla	ra, 1f
1:	addi	t3, t3, -1
	beqz	t3, 2f
	jr	t4
2:	leave

next_function interrupted
	nop
	.globl	interrupted_here
interrupted_here:
	ret

next_function preempt_without_link
	enter
	call	probe
	ld	ra, 8(sp)
	ld	t6, 16(sp)
	addi	sp, sp, 32
	jr	t6

/* It jumps back into a frame that has returned, which then returns again. */
next_function revisits
	enter
	sd	zero, 0(sp)
	call	returns_twice
	ld	t1, 0(sp)
	bnez	t1, 1f
	sd	sp, 0(sp)
	addi	sp, sp, -16
	mv	ra, t3
	ret
1:	leave

next_function returns_twice
	enter
	call	gives_link
	mv	t3, t2
	call	probe
	leave

next_function gives_link
	mv	t2, ra
	ret
9:

	.bss
	.balign	8
handler: .zero	8
