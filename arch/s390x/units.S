/*
 * Moving the floating-point, access and vector registers; units.c calls these in
 * supervisor state with a struct context_units in r2. Those for vectors trap on
 * a machine that lacks them, and units_load_scalars on an invalid FPC.
 */
#include "arch/units.h"

.macro function name
	.globl	\name
	.type	\name, @function
\name:
.endm

.macro each_fpr operation
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\operation %f\n, UNITS_FPR(\n)(%r2)
	.endr
.endm

.macro each_vector operation
	lg	%r1, UNITS_VECTORS(%r2)
	\operation %v0, %v15, 0(%r1)
	\operation %v16, %v31, 256(%r1)
.endm

	.text
	.machine push
	.machine z13

function units_save_scalars
	each_fpr std
	stfpc	UNITS_FP_CONTROL(%r2)
	stam	%a0, %a15, UNITS_ACCESS(%r2)
	br	%r14

function units_load_scalars
	lfpc	UNITS_FP_CONTROL(%r2)
	each_fpr ld
	lam	%a0, %a15, UNITS_ACCESS(%r2)
	br	%r14

/* Changes nothing. */
function units_touch_vector
	vlr	%v16, %v16
	br	%r14

/* Makes an IEEE invalid operation trap, and then does one. */
function units_divide_zeros
	llilh	%r0, 0x8000
	sfpc	%r0
	vzero	%v0
	.globl	units_division
units_division:
	wfddb	%v0, %v0, %v0
	br	%r14

function units_save_vectors
	each_vector vstm
	br	%r14

function units_load_vectors
	each_vector vlm
	br	%r14

	.machine pop
