/*
 * The checks' user code: user.h describes each piece. It is copied to a page of
 * its own, so it names no address. All instructions are four bytes long.
 */
	.option norvc
	.option norelax

.macro label name
	.globl \name
\name:
.endm

.macro fault_case name, operation, operands:vararg
	label	\name
	addi	a1, a1, 1
	\operation \operands
	addi	a1, a1, 2
	ecall
.endm

.macro push_frame
	addi	sp, sp, -16
	sd	ra, 8(sp)
.endm

.macro pop_frame
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
.endm

	.section .rodata
	.balign 4
	label	user_code

	label	user_poll
	csrr	t0, time		/* alarms.c puts other counters here */
	sub	t0, t0, a1
	sll	t0, t0, a3
	addi	a2, a2, -1
	beqz	a2, 1f
	bltz	t0, user_poll
	label	user_spin
	addi	a0, a0, -1
	bnez	a0, user_spin
1:	ecall
	label	user_spin_end

	fault_case user_privileged, csrr, a2, sstatus
	fault_case user_illegal, unimp
	fault_case user_breakpoint, ebreak
	fault_case user_load, ld, a2, 0(a0)
	fault_case user_store, sd, a2, 0(a0)
	fault_case user_jump, jr, a0

#include "lib/bringup/riscv64/probes.inc"

/* The firmware is built for neither D nor V. */
	.option push
	.option arch, +d, +v

.macro each_float operation
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\operation f\n, 8 * \n(a0)
	.endr
.endm

	label	user_load_float
	each_float fld
	li	t0, 0x75		/* a rounding mode, and some flags */
	fscsr	t0
	ecall

	label	user_store_float
	each_float fsd
	frcsr	t0
	sd	t0, 256(a0)
	li	a1, 264
	ecall

/* Leaves the address after them in a0, and their size in a1. */
.macro each_vector operation
	csrr	t0, vlenb
	slli	a1, t0, 5
	slli	t0, t0, 3
	.irp n, 0,8,16,24
	\operation v\n, (a0)
	add	a0, a0, t0
	.endr
.endm

	label	user_load_vector
	vsetivli zero, 1, e64, m1, ta, ma
	each_vector vl8re8.v
	ecall

	label	user_store_vector
	each_vector vs8r.v
	ecall

	.option pop

	label	graph_root
1:	jal	graph_left
	label	graph_after_left
	jal	graph_right
	label	graph_after_right
	addi	a0, a0, -1
	bnez	a0, 1b
	ecall
	unimp

	label	graph_left
	push_frame
	li	a1, 0
	jal	graph_leaf
	label	graph_after_left_leaf
	pop_frame

	label	graph_right
	push_frame
	jal	graph_middle
	label	graph_after_middle
	pop_frame

	label	graph_middle
	push_frame
	li	a1, 1
	jal	graph_leaf
	label	graph_after_middle_leaf
	pop_frame

	label	graph_leaf
	li	a2, 12
1:	addi	a2, a2, -1
	bnez	a2, 1b
	ret
	label	graph_end

	label	user_code_end

/*
 * S-mode cannot execute a user page, so this one stays in the firmware. It is
 * called with the address of the arguments.
 */
	.text
	label	user_copy
	ld	a2, 16(a0)
	ld	a1, 8(a0)
	ld	a0, 0(a0)
1:	ld	t0, 0(a0)
	sd	t0, 0(a1)
	addi	a0, a0, 8
	addi	a1, a1, 8
	addi	a2, a2, -1
	bnez	a2, 1b
	ret
