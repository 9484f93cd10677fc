/*
 * Moving the floating-point and vector registers; units.c calls these in S-mode
 * with a struct context_units in a0. They are the firmware's only instructions
 * for those units, and trap on a core that lacks them.
 */
#include "arch/units.h"

#define VSTART (UNITS_VECTOR_CONTROL + 0)
#define VL (UNITS_VECTOR_CONTROL + 8)
#define VTYPE (UNITS_VECTOR_CONTROL + 16)
#define VCSR (UNITS_VECTOR_CONTROL + 24)

.macro function name
	.globl	\name
	.type	\name, @function
\name:
.endm

/* A core with Zcmp has no compressed forms of these. */
.macro each_fpr operation
	.option	push
	.option	norvc
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\operation f\n, UNITS_FPR(\n)(a0)
	.endr
	.option	pop
.endm

/* Whole-register moves take eight at a time, whatever vl and vtype are. */
.macro each_vector operation
	csrw	vstart, zero
	ld	t0, UNITS_VECTORS(a0)
	csrr	t1, vlenb
	slli	t1, t1, 3
	.irp n, 0, 8, 16, 24
	\operation v\n, (t0)
	add	t0, t0, t1
	.endr
.endm

	.text
	.option	push
	.option	arch, +d, +v

function units_save_fpu
	each_fpr fsd
	frcsr	t0
	sw	t0, UNITS_FP_CONTROL(a0)
	ret

function units_load_fpu
	each_fpr fld
	lw	t0, UNITS_FP_CONTROL(a0)
	fscsr	t0
	ret

/* Here a0 points at a word, which gets the bytes of one vector register. */
function units_measure_vector
	csrr	t0, vlenb
	sd	t0, 0(a0)
	ret

/*
 * Here a0 points at a word, which gets 1 if the core has Zcmp. Without it, the
 * instruction is a c.fsdsp that traps or does no harm.
 */
function units_probe_zcmp
	addi	sp, sp, -512
	mv	t0, a0
	mv	t1, s1
	li	s1, 1
	li	a1, 0
	.hword	0xac66		/* cm.mva01s s0, s1 */
	sd	a1, 0(t0)
	mv	s1, t1
	addi	sp, sp, 512
	ret

function units_save_vectors
	csrr	t2, vstart
	sd	t2, VSTART(a0)
	csrr	t0, vl
	sd	t0, VL(a0)
	csrr	t0, vtype
	sd	t0, VTYPE(a0)
	csrr	t0, vcsr
	sd	t0, VCSR(a0)
	each_vector vs8r.v
	csrw	vstart, t2
	ret

function units_load_vectors
	each_vector vl8re8.v
	ld	t0, VL(a0)
	ld	t1, VTYPE(a0)
	vsetvl	zero, t0, t1
	ld	t0, VCSR(a0)
	csrw	vcsr, t0
	ld	t0, VSTART(a0)
	csrw	vstart, t0
	ret

	.option	pop
