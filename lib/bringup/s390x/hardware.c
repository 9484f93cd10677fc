#include "lib/bringup/s390x/hardware.h"

#include "cpu.h"
#include "lib/base/bytes.h"

uint64_t hardware_clock(void)
{
	uint64_t tod;

	__asm__ volatile("stckf %0" : "=Q"(tod) : : "cc");
	return tod;
}

void hardware_set_comparator(uint64_t deadline)
{
	__asm__ volatile("sckc %0" : : "Q"(deadline));
}

int64_t hardware_cpu_timer(void)
{
	int64_t value;

	__asm__ volatile("stpt %0" : "=Q"(value));
	return value;
}

void hardware_set_cpu_timer(int64_t value)
{
	__asm__ volatile("spt %0" : : "Q"(value));
}

void hardware_enable(uint64_t bits, bool enabled)
{
	uint64_t cr0;

	__asm__ volatile("stctg 0, 0, %0" : "=Q"(cr0));
	cr0 = enabled ? cr0 | bits : cr0 & ~bits;
	__asm__ volatile("lctlg 0, 0, %0" : : "Q"(cr0) : "memory");
}

void hardware_set_per(const struct hardware_per *per)
{
	__asm__ volatile("lctlg 9, 11, %0" : : "Q"(*per) : "memory");
}

bool hardware_has(unsigned int facility)
{
	return cpu_has_facility(facility);
}

struct hardware_response hardware_signal(uint64_t cpu, uint64_t order,
					 uint64_t parameter)
{
	register uint64_t status __asm__("2") = 0;
	register uint64_t given __asm__("3") = parameter;
	uint32_t cc;

	__asm__ volatile("sigp %1, %3, 0(%4)\n\t"
			 "ipm %0\n\t"
			 "srl %0, 28"
			 : "=d"(cc), "+d"(status)
			 : "d"(given), "d"(cpu), "a"(order)
			 : "cc", "memory");
	return (struct hardware_response){ cc, (uint32_t)status };
}

/* COMPARE AND SWAP AND PURGE does so if it swaps, and its address is odd. */
void hardware_purge(void)
{
	register uint64_t old __asm__("2") = 0;
	register uint64_t new __asm__("3") = 0;
	static uint32_t word;

	__asm__ volatile("csp %0, %2"
			 : "+d"(old)
			 : "d"(new), "a"((uintptr_t)&word | 1)
			 : "cc", "memory");
}

void *hardware_lowcore(uint64_t offset)
{
	/* Hides the address, or GCC warns of an offset from a null pointer. */
	__asm__("" : "+a"(offset));
	return (void *)offset;
}
