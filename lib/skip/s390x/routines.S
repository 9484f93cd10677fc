/*
 * The copy of a call, a return or an indirect jump comes here, in user mode. The
 * state has the target and the task's r1. r1 points at the struct cache_site. Each
 * routine goes on to the target's block, or to a breakpoint. No instruction here
 * changes the condition code.
 */
#include "lib/skip/layout.h"

#define STATE (.Lroutines - CACHE_CODE)

/*
 * Leaves the state in r5 and the target in r2. The steps since the last routine
 * were in the site's module.
 */
.macro begin
	stgrl	%r1, STATE + STATE_SITE
	larl	%r1, STATE
	stmg	%r2, %r5, STATE_SAVED(%r1)
	lgr	%r5, %r1
	lg	%r1, STATE_SITE(%r5)
	lg	%r2, STATE_COUNTED(%r5)
	lg	%r3, STATE_BUDGET(%r5)
	stg	%r3, STATE_COUNTED(%r5)
	mghi	%r3, -1
	la	%r2, 0(%r2, %r3)
	llgf	%r4, SITE_COUNTER(%r1)
	lg	%r3, 0(%r4, %r5)
	la	%r3, 0(%r2, %r3)
	stg	%r3, 0(%r4, %r5)
	lg	%r2, STATE_TARGET(%r5)
.endm

/* From the tag in r4, leaves the block's address in r1. */
.macro find
	srlg	%r3, %r2, 1
	la	%r3, 0(%r3, %r4)
	llghr	%r3, %r3
	sllg	%r3, %r3, 4
	lay	%r3, CACHE_EDGES - EDGE_SIZE(%r3, %r5)
1:	la	%r3, EDGE_SIZE(%r3)
	llgf	%r1, EDGE_TAG(%r3)
	cgije	%r1, 0, .Lstop
	cgrjne	%r1, %r4, 1b
	lg	%r1, EDGE_TARGET(%r3)
	cgrjne	%r1, %r2, 1b
	llgf	%r1, EDGE_CODE(%r3)
	la	%r1, 0(%r1, %r5)
.endm

.macro move_top distance
	lg	%r3, STATE_TOP(%r5)
	lay	%r3, \distance(%r3)
	stg	%r3, STATE_TOP(%r5)
.endm

.macro go_on
	lmg	%r2, %r5, STATE_SAVED(%r5)
	br	%r1
.endm

	.section .rodata
	.balign 8
	.globl routines, routines_end, routine_call, routine_return, routine_jump
.Lroutines:
routines:
routine_call:
	begin
	lg	%r3, STATE_TOP(%r5)
	lgfi	%r4, CACHE_EDGES
	clgrjhe	%r3, %r4, .Lstop
	stg	%r1, CALL_SITE(%r3, %r5)
	stg	%r15, CALL_SP(%r3, %r5)
	stg	%r11, CALL_FRAME(%r3, %r5)
	stg	%r14, CALL_LINK(%r3, %r5)
	llgf	%r4, SITE_TAG(%r1)
	find
	move_top CALL_SIZE
	go_on

routine_return:
	begin
	lg	%r3, STATE_TOP(%r5)
	lgfi	%r4, CACHE_CALLS
	clgrjle	%r3, %r4, .Lstop
	lg	%r4, CALL_SP - CALL_SIZE(%r3, %r5)
	cgrjne	%r4, %r15, .Lstop
	lg	%r1, CALL_SITE - CALL_SIZE(%r3, %r5)
	lg	%r4, SITE_BACK(%r1)
	cgrjne	%r4, %r2, .Lstop
	llgf	%r4, SITE_TAG(%r1)
	la	%r4, 1(%r4)
	find
	move_top -CALL_SIZE
	go_on

routine_jump:
	begin
	llgf	%r4, SITE_TAG(%r1)
	find
	stg	%r2, STATE_JUMPED_TO(%r5)
	go_on

.Lstop:
	lmg	%r2, %r5, STATE_SAVED(%r5)
	.word	1			/* context_breakpoint */
routines_end:
