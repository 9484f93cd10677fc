/*
 * The checks' user code: user.h describes each piece. It is copied to a page of
 * its own, so it names no address. The arguments are r2 to r5.
 */
#define FRAME 160
#define SAVED_R14 112

.macro label name
	.globl \name
\name:
.endm

.macro fault_case name, operation, operands:vararg
	label	\name
	aghi	%r3, 1
	\operation \operands
	aghi	%r3, 2
	svc	0
.endm

.macro push_frame
	stmg	%r14, %r15, SAVED_R14(%r15)
	aghi	%r15, -FRAME
.endm

.macro pop_frame
	lmg	%r14, %r15, FRAME + SAVED_R14(%r15)
	br	%r14
.endm

	.section .rodata
	.balign 8
	label	user_code

	label	user_poll
	lay	%r1, -8(%r15)
2:	stckf	0(%r1)
	aghi	%r4, -1
	je	1f
	clg	%r3, 0(%r1)
	jh	2b
	label	user_spin
	aghi	%r2, -1
	jne	user_spin
1:	svc	0
	label	user_spin_end

/* It runs in the supervisor state. r0 = 0 names the current space and key. */
	label	user_copy
	lghi	%r0, 0
	lghi	%r1, 8
1:	mvcos	0(%r3), 0(%r2), %r1
	la	%r2, 8(%r2)
	la	%r3, 8(%r3)
	brctg	%r4, 1b
	svc	0

	fault_case user_privileged, stpt, 0(%r2)
	fault_case user_illegal, .short, 0
	fault_case user_divide, dsgr, %r4, %r2
	fault_case user_odd_pair, .long, 0xb90d0052	/* dsgr %r5, %r2 */
	fault_case user_unaligned, csg, %r4, %r4, 0(%r2)
	fault_case user_execute_self, exrl, %r0, .
	fault_case user_load, lg, %r4, 0(%r2)
	fault_case user_store, stg, %r4, 0(%r2)
	fault_case user_jump, br, %r2

.macro each_float operation
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\operation %f\n, 8 * \n(%r2)
	.endr
.endm

	label	user_load_float
	each_float ld
	llilf	%r0, 0x00a80003		/* some flags, and a rounding mode */
	sfpc	%r0
	svc	0

	label	user_store_float
	each_float std
	mvghi	128(%r2), 0
	stfpc	128(%r2)
	lghi	%r3, 136
	svc	0

	label	user_load_access
	lam	%a0, %a15, 0(%r2)
	svc	0

	label	user_store_access
	stam	%a0, %a15, 0(%r2)
	lghi	%r3, 64
	svc	0

/* The firmware is built for a machine without vectors. */
	.machine push
	.machine z13

	label	user_load_vector
	vlm	%v0, %v15, 0(%r2)
	vlm	%v16, %v31, 256(%r2)
	svc	0

	label	user_store_vector
	vstm	%v0, %v15, 0(%r2)
	vstm	%v16, %v31, 256(%r2)
	lghi	%r3, 512
	svc	0

	.machine pop

/* For PER: check_per.c knows each of these instructions by its label. */
	label	user_straight
	lghi	%r3, 1
	label	user_straight_store
	stg	%r3, 0(%r2)
	label	user_straight_other_store
	stg	%r3, 8(%r2)
	label	user_straight_end
	svc	0

	label	user_compare
	cghi	%r2, 0
	label	user_branch
	jh	user_branch_target
	label	user_branch_passed
	lghi	%r3, 1
	label	user_branch_target
	svc	0

	label	graph_root
	aghi	%r15, -FRAME
1:	brasl	%r14, graph_left
	label	graph_after_left
	brasl	%r14, graph_right
	label	graph_after_right
	brctg	%r2, 1b
	svc	0
	.short	0

	label	graph_left
	push_frame
	lghi	%r3, 0
	brasl	%r14, graph_leaf
	label	graph_after_left_leaf
	pop_frame

	label	graph_right
	push_frame
	brasl	%r14, graph_middle
	label	graph_after_middle
	pop_frame

	label	graph_middle
	push_frame
	lghi	%r3, 1
	brasl	%r14, graph_leaf
	label	graph_after_middle_leaf
	pop_frame

	label	graph_leaf
	lghi	%r4, 12
1:	aghi	%r4, -1
	jne	1b
	br	%r14
	label	graph_end

	label	user_code_end
