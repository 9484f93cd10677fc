/*
 * The SBI starts or resumes a hart at machine_entry, in S-mode with paging and
 * interrupts off. It is set up as the boot hart was. The registers that the SBI
 * has set are under test, so the stack comes from machine_awaited instead.
 */
#define SSTATUS_SIE 0x2
#define SSTATUS_SPP 0x100
#define SSTATUS_VS_INITIAL 0x200
#define SSTATUS_FS_INITIAL 0x2000
#define SCOUNTEREN_CY_TM_IR 0x7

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
	la	t0, trap_entry
	csrw	stvec, t0
	csrw	sie, zero
	li	t0, SSTATUS_SPP
	csrc	sstatus, t0
	li	t0, SSTATUS_FS_INITIAL | SSTATUS_VS_INITIAL
	csrs	sstatus, t0
	csrwi	scounteren, SCOUNTEREN_CY_TM_IR

	la	t0, machine_awaited
	amoswap.d.aqrl a5, zero, (t0)
	beqz	a5, 2f
	ld	sp, 0(a5)
	li	s0, 0
	li	ra, 0
	tail	machine_arrive
2:	wfi				/* nobody asked for this hart */
	j	2b
