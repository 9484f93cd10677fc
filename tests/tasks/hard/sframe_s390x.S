/* A whole program with one function for each kind of SFrame row. */
#include "../function.inc"

function _start
	lay	%r15, -160(%r15)
	brasl	%r14, moves_sp
	lghi	%r2, 0
	svc	1
end _start

function moves_sp
	stmg	%r11, %r15, 88(%r15)
	aghi	%r15, -160
	lgr	%r11, %r15
	aghi	%r15, -64
	brasl	%r14, parks
	brasl	%r14, saves_only_fp
	brasl	%r14, repeats
	lmg	%r11, %r15, 248(%r11)
	br	%r14
end moves_sp

function parks
	ldgr	%f2, %r14
	ldgr	%f1, %r11
	lghi	%r14, 1
	lghi	%r11, 1
	lgdr	%r11, %f1
	lgdr	%r14, %f2
	br	%r14
end parks

function saves_only_fp
	stg	%r11, 88(%r15)
	lghi	%r11, 1
	lg	%r11, 88(%r15)
	br	%r14
end saves_only_fp

function repeats
	.rept	3
	aghi	%r15, -8
	aghi	%r15, 8
	.endr
	br	%r14
end repeats
