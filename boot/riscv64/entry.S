/*
 * OpenSBI jumps here on one hart, in S-mode, with paging and interrupts off, the
 * hart's id in a0 and the device tree's address in a1.
 */
#include "arch/riscv64/hart.inc"

#define SBI_EXT_CONSOLE_PUTCHAR 0x01
#define SBI_EXT_SHUTDOWN 0x08
#define SBI_EXT_SRST 0x53525354
#define SRST_SHUTDOWN 0
#define SRST_SYSTEM_FAILURE 1
#define HEADER_VERSION 2

	.section .text.entry, "ax"
	.globl _start
_start:
	/* The header by which U-Boot's booti knows, and places, a Linux image. */
	j	begin
	.org	8
	.quad	firmware_ram_offset
	.quad	firmware_size
	.quad	0
	.word	HEADER_VERSION
	.org	48
	.ascii	"RISCV\0\0\0RSC\5"
	.word	0
linked_at:
	.quad	_start

begin:
	lla	t0, _start
	ld	t1, linked_at
	bne	t0, t1, misplaced

	/* A hart that bring-up is starting must not boot the firmware again. */
	lbu	t0, machine_starts_harts
	beqz	t0, 2f
	tail	machine_stray_entry

2:	la	t0, firmware_bss
	la	t1, firmware_bss_end
1:	sd	zero, 0(t0)
	addi	t0, t0, 8
	bltu	t0, t1, 1b

	/* trap_entry reads instret, so it could never report that trap. */
	la	t0, no_instret
	csrw	stvec, t0
	rdinstret t0

	set_up_hart

	la	sp, firmware_stack_end
	li	s0, 0			/* the end of the frame chain */
	li	ra, 0
	tail	boot_main

/* The supervisor cannot run in these two cases. Say why, and power off. */
	.balign	4
no_instret:
	lla	s0, no_instret_text
	j	complain
misplaced:
	lla	s0, misplaced_text
complain:
	mv	s1, a1
	li	a7, SBI_EXT_CONSOLE_PUTCHAR
1:	lbu	a0, 0(s0)
	beqz	a0, 2f
	ecall
	addi	s0, s0, 1
	j	1b
2:	lla	t0, shut_down
	csrw	stvec, t0
	lla	sp, firmware_stack_end
	mv	a0, s1
	call	finisher_fail_early

	.balign	4
shut_down:
	li	a7, SBI_EXT_SRST
	li	a0, SRST_SHUTDOWN
	li	a6, 0
	li	a1, SRST_SYSTEM_FAILURE
	ecall
	li	a7, SBI_EXT_SHUTDOWN
	ecall
3:	wfi
	j	3b

	.section .rodata
no_instret_text:
	.asciz	"Bail out! reading instret traps in S-mode: it needs Zicntr, and mcounteren.IR set\n"
misplaced_text:
	.asciz	"Bail out! framewalk was not loaded at the address that it was linked for (--base)\n"
