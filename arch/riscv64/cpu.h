/* The facts about riscv64 that portable code needs. */
#ifndef CPU_H
#define CPU_H

#include <stdint.h>

#include "lib/isa/riscv64/registers.h"

#define CPU_NAME "riscv64"
#define CPU_ELF_MACHINE 243 /* EM_RISCV */

/* An address in the upper half that one lui gives. See arch/mmu.h. */
#define CPU_APART UINT64_C(0xffffffffb5000000)

/* How many steps an interrupt may be late because it cannot split them. */
#define CPU_INDIVISIBLE 0

#define csr_read(name)                                                 \
	({                                                             \
		uint64_t csr_value;                                    \
		__asm__ volatile("csrr %0, " #name : "=r"(csr_value)); \
		csr_value;                                             \
	})
#define csr_apply(operation, name, value)           \
	__asm__ volatile(operation " " #name ", %0" \
			 :                          \
			 : "rK"((uint64_t)(value))  \
			 : "memory")
#define csr_write(name, value) csr_apply("csrw", name, value)
#define csr_set(name, bits) csr_apply("csrs", name, bits)
#define csr_clear(name, bits) csr_apply("csrc", name, bits)

#define SSTATUS_SIE 0x2

/* A counter that, under QEMU's -icount, measures instructions in any mode. */
static inline uint64_t cpu_meter(void)
{
	return csr_read(instret);
}

/* The meter's advance in units of which an instruction takes a power of two. */
static inline uint64_t cpu_meter_span(uint64_t from, uint64_t to)
{
	return to - from;
}

/* Zcmt's table of jump targets. This form suits a probe by context_call(). */
static inline void cpu_read_jvt(void *value)
{
	*(uint64_t *)value = csr_read(0x017);
}

static inline void cpu_write_jvt(uint64_t value)
{
	csr_write(0x017, value);
}

/*
 * Writes satp. The first fence orders earlier stores to the tables before any walk
 * of them, and the second drops the old translations.
 */
static inline void cpu_set_paging(uint64_t satp)
{
	__asm__ volatile("sfence.vma\n\tcsrw satp, %0\n\tsfence.vma"
			 :
			 : "r"(satp)
			 : "memory");
}

/* From mmu.c: bits for every leaf of a page table. Set them before mmu_init(). */
extern uint64_t cpu_memory_type;

/* Only inside context_call(). */
static inline void cpu_allow_interrupts(void)
{
	csr_set(sstatus, SSTATUS_SIE);
}

#endif
