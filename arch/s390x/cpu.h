/* The facts about s390x that portable code needs. */
#ifndef CPU_H
#define CPU_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/isa/s390x/registers.h"

#define CPU_NAME "s390x"
#define CPU_ELF_MACHINE 22 /* EM_S390 */

/* An address that a region-third table reaches. See arch/mmu.h. */
#define CPU_APART UINT64_C(0x2b500000000)

/*
 * How many steps an interrupt may be late because it cannot split them. QEMU
 * counts EXECUTE and most of its targets as two instructions.
 */
#define CPU_INDIVISIBLE 1

/* Bit 12 from the right of the TOD clock, and of the timer, is a microsecond. */
#define CPU_TOD_HZ UINT64_C(4096000000)

/* A counter that, under QEMU's -icount, measures instructions in any mode. */
static inline uint64_t cpu_meter(void)
{
	uint64_t tod;

	__asm__ volatile("stckf %0" : "=Q"(tod) : : "cc");
	return tod;
}

/* The meter's advance in units of which an instruction takes a power of two. */
static inline uint64_t cpu_meter_span(uint64_t from, uint64_t to)
{
	return ((to - from) * 125 + 256) / 512; /* nanoseconds */
}

/* Whether STORE FACILITY LIST EXTENDED has that bit, which is below 256. */
static inline bool cpu_has_facility(unsigned int facility)
{
	uint64_t list[4] = { 0 };
	register uint64_t last __asm__("0") = 3;

	__asm__ volatile("stfle %0" : "+Q"(list), "+d"(last) : : "cc");
	return list[facility / 64] >> (63 - facility % 64) & 1;
}

/* Only inside context_call(). */
static inline void cpu_allow_interrupts(void)
{
	uint8_t before;

	__asm__ volatile("stosm %0, 1" : "=Q"(before) : : "memory");
}

#endif
