/*
 * The SBI starts or resumes a hart at machine_entry, in S-mode with paging and
 * interrupts off. It is set up as the boot hart was. The registers that the SBI
 * has set are under test, so the stack comes from machine_awaited instead.
 */
#include "arch/riscv64/hart.inc"

#define SSTATUS_SIE 0x2

	.text
	.globl machine_stray_entry
machine_stray_entry:			/* from _start */
	li	a2, 1
	j	1f

	.balign 4
	.globl machine_entry
machine_entry:
	li	a2, 0
1:	csrr	a3, satp
	csrrci	a4, sstatus, SSTATUS_SIE
	set_up_hart

	la	t0, machine_awaited
	amoswap.d.aqrl a5, zero, (t0)
	beqz	a5, 2f
	ld	sp, 0(a5)
	li	s0, 0
	li	ra, 0
	tail	machine_arrive
2:	wfi				/* nobody asked for this hart */
	j	2b
