/*
 * The SBI jumps here for a supervisor software event, in S-mode, from whatever ran.
 * Only a6 and a7 are free: the hart's id, and the `struct sample` of check_sse.c.
 * As a profiler would, this notes the pc and stops the counter.
 */
#define SBI_EXT_PMU 0x504d55
#define PMU_STOP 4
#define SBI_EXT_SSE 0x535345
#define SSE_COMPLETE 6

#define SAMPLE_COUNTER 0
#define SAMPLE_COUNT 8
#define SAMPLE_HART 16
#define SAMPLE_PC 24
#define SAMPLE_STATUS 32
#define SAMPLE_SAVED(n) (40 + 8 * n)

	.text
	.balign 4
	.globl sse_entry
sse_entry:
	sd	a6, SAMPLE_HART(a7)
	.irp n, 0,1,2,3
	sd	a\n, SAMPLE_SAVED(\n)(a7)
	.endr
	mv	a3, a7
	csrr	a0, sepc
	sd	a0, SAMPLE_PC(a3)
	csrr	a0, sstatus
	sd	a0, SAMPLE_STATUS(a3)
	ld	a0, SAMPLE_COUNT(a3)
	addi	a0, a0, 1
	sd	a0, SAMPLE_COUNT(a3)

	ld	a0, SAMPLE_COUNTER(a3)
	li	a1, 1
	li	a2, 0
	li	a6, PMU_STOP
	li	a7, SBI_EXT_PMU
	ecall

	.irp n, 0,1,2,3
	ld	a\n, SAMPLE_SAVED(\n)(a3)
	.endr
	li	a6, SSE_COMPLETE
	li	a7, SBI_EXT_SSE
	ecall
	unimp
