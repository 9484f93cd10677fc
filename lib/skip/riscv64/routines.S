/*
 * The copy of a call, a return or an indirect jump comes here, in user mode. tp
 * points at the state, which has the target and the task's t1. t1 points at the
 * struct cache_site. Each routine goes on to the target's block, or to a breakpoint.
 */
#include "lib/skip/layout.h"

.macro saved operation
	\operation t0, STATE_SAVED(tp)
	\operation t2, STATE_SAVED + 8(tp)
	\operation t3, STATE_SAVED + 16(tp)
	\operation t4, STATE_SAVED + 24(tp)
.endm

/* The steps since the last routine were in the site's module. */
.macro begin
	saved	sd
	sd	t1, STATE_SITE(tp)
	lwu	t0, SITE_COUNTER(t1)
	add	t0, t0, tp
	ld	t2, STATE_COUNTED(tp)
	ld	t3, STATE_BUDGET(tp)
	sd	t3, STATE_COUNTED(tp)
	sub	t2, t2, t3
	ld	t3, 0(t0)
	add	t3, t3, t2
	sd	t3, 0(t0)
	ld	t2, STATE_TARGET(tp)
.endm

/* From the tag in t0 and the target in t2, leaves the block's address in t1. */
.macro find
	srli	t3, t2, 1
	add	t3, t3, t0
	slli	t3, t3, 48
	srli	t3, t3, 44
	add	t3, t3, tp
	li	t1, CACHE_EDGES - EDGE_SIZE
	add	t3, t3, t1
1:	addi	t3, t3, EDGE_SIZE
	lwu	t1, EDGE_TAG(t3)
	beqz	t1, stop
	bne	t1, t0, 1b
	ld	t1, EDGE_TARGET(t3)
	bne	t1, t2, 1b
	lwu	t1, EDGE_CODE(t3)
	add	t1, t1, tp
.endm

.macro go_on
	saved	ld
	jr	t1
.endm

	.option norelax
	.section .rodata
	.balign 8
	.globl routines, routines_end, routine_call, routine_return, routine_jump
routines:
routine_call:
	begin
	ld	t4, STATE_TOP(tp)
	li	t0, CACHE_EDGES
	bgeu	t4, t0, stop
	add	t3, t4, tp
	sd	t1, CALL_SITE(t3)
	sd	sp, CALL_SP(t3)
	sd	s0, CALL_FRAME(t3)
	sd	ra, CALL_LINK(t3)
	lwu	t0, SITE_TAG(t1)
	find
	addi	t4, t4, CALL_SIZE
	sd	t4, STATE_TOP(tp)
	go_on

routine_return:
	begin
	ld	t4, STATE_TOP(tp)
	li	t0, CACHE_CALLS
	bleu	t4, t0, stop
	addi	t4, t4, -CALL_SIZE
	add	t3, t4, tp
	ld	t0, CALL_SP(t3)
	bne	t0, sp, stop
	ld	t1, CALL_SITE(t3)
	ld	t0, SITE_BACK(t1)
	bne	t0, t2, stop
	lwu	t0, SITE_TAG(t1)
	addi	t0, t0, 1
	find
	sd	t4, STATE_TOP(tp)
	go_on

routine_jump:
	begin
	lwu	t0, SITE_TAG(t1)
	find
	sd	t2, STATE_JUMPED_TO(tp)
	go_on

stop:
	saved	ld
	c.ebreak
routines_end:
