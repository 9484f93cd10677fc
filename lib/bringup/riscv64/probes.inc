/* The probes' code, as probe.h describes it. It is part of user.S. */

.macro compressed operation, operands:vararg
	.option push
	.option rvc
	\operation \operands
	.option pop
.endm

.macro count_steps
	compressed c.addi a3, 1
	compressed c.addi a3, 2
.endm

.macro probe operation, operands:vararg
	nop
	\operation \operands
	count_steps
	ebreak
.endm

.macro named_probe name, operation, operands:vararg
	label	probe_\name
	probe	\operation \operands
.endm

	named_probe ecall, ecall
	named_probe load, ld a2, 0(a0)
	named_probe store, sd a2, 0(a0)
	named_probe short_load, compressed c.ld a2, 0(a0)
	named_probe short_store, compressed c.sd a2, 0(a0)
	named_probe jump, jr a0
	named_probe reserve, lr.d a2, (a0)
	named_probe atomic, amoadd.d a2, a2, (a0)
	named_probe unimp, unimp
	named_probe zeros, .half 0
	named_probe ones, .word 0xffffffff
	named_probe short_reserved, .half 0x6101	/* c.addi16sp sp, 0 */
	named_probe fence_reserved, .word 0x0000760f	/* MISC-MEM, funct3 7 */
	named_probe mstatus, csrr a2, mstatus
	named_probe htimedelta, csrr a2, 0x605
	/* Each writes a counter. a4 holds 0. */
	named_probe write_time, csrrw a2, time, a4
	named_probe set_cycle, csrrs a2, cycle, a4
	named_probe clear_instret, csrrc a2, instret, a4
	named_probe write_cycle_by_value, csrrwi a2, cycle, 0
	named_probe set_time_by_value, csrrsi a2, time, 1
	named_probe clear_cycle_by_value, csrrci a2, cycle, 1
	named_probe cycle, csrr a2, cycle
	named_probe time, csrr a2, time
	named_probe instret, csrr a2, instret
	named_probe hpmcounter3, csrr a2, hpmcounter3

/* A row of probe_forms: see `struct form` in check_misaligned.c. */
#define STORES 1
#define SIGNED 2
#define FLOAT 4
#define OPTIONAL 8

.macro form size, kind, operation, operands:vararg
	.pushsection .rodata.forms, "a"
	.quad	1f
	.word	\size, \kind
	.popsection
1:	.if (\kind) & FLOAT
	fmv.d.x	fa2, a2
	\operation \operands
	count_steps
	fmv.x.d	a2, fa2
	ebreak
	.else
	probe	\operation \operands
	.endif
.endm

	.pushsection .rodata.forms, "a"
	.balign 8
	label	probe_forms
	.popsection

	form	2, SIGNED, lh a2, 0(a0)
	form	2, 0, lhu a2, 0(a0)
	form	4, SIGNED, lw a2, 0(a0)
	form	4, 0, lwu a2, 0(a0)
	form	8, 0, ld a2, 0(a0)
	form	4, SIGNED, compressed c.lw a2, 0(a0)
	form	8, 0, compressed c.ld a2, 0(a0)
	form	4, SIGNED, compressed c.lwsp a2, 0(sp)
	form	8, 0, compressed c.ldsp a2, 0(sp)
	form	2, OPTIONAL, .half 0x8510		/* c.lhu a2, 0(a0) */
	form	2, (OPTIONAL | SIGNED), .half 0x8550	/* c.lh */
	form	2, (OPTIONAL | STORES), .half 0x8d10	/* c.sh */
	form	2, STORES, sh a2, 0(a0)
	form	4, STORES, sw a2, 0(a0)
	form	8, STORES, sd a2, 0(a0)
	form	4, STORES, compressed c.sw a2, 0(a0)
	form	8, STORES, compressed c.sd a2, 0(a0)
	form	4, STORES, compressed c.swsp a2, 0(sp)
	form	8, STORES, compressed c.sdsp a2, 0(sp)

	.option push
	.option arch, +d
	form	4, FLOAT, flw fa2, 0(a0)
	form	8, FLOAT, fld fa2, 0(a0)
	form	8, FLOAT, compressed c.fld fa2, 0(a0)
	form	8, FLOAT, compressed c.fldsp fa2, 0(sp)
	form	4, (FLOAT | STORES), fsw fa2, 0(a0)
	form	8, (FLOAT | STORES), fsd fa2, 0(a0)
	form	8, (FLOAT | STORES), compressed c.fsd fa2, 0(a0)
	form	8, (FLOAT | STORES), compressed c.fsdsp fa2, 0(sp)
	.option pop

	.pushsection .rodata.forms, "a"
	.quad	0, 0
	.popsection
