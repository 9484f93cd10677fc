#include "lib/bringup/riscv64/hardware.h"

#include "cpu.h"

struct sbi_result hardware_sbi(uint64_t extension, uint64_t function,
			       const struct sbi_arguments *arguments)
{
	return sbi_ecall(extension, function, *arguments);
}

/* A CSR's number is part of the instruction, so jump into a table of all 32. */
uint64_t hardware_counter(uint64_t csr)
{
	uint64_t value, entry;

	__asm__ volatile(".option push\n\t"
			 ".option norvc\n\t"
			 "lla %1, 1f\n\t"
			 "add %1, %1, %2\n\t"
			 "jr %1\n"
			 "1:\n\t"
			 ".set .Lcsr, 0xc00\n\t"
			 ".rept 32\n\t"
			 "csrr %0, .Lcsr\n\t"
			 "j 2f\n\t"
			 ".set .Lcsr, .Lcsr + 1\n\t"
			 ".endr\n"
			 "2:\n\t"
			 ".option pop"
			 : "=r"(value), "=&r"(entry)
			 : "r"(csr % 32 * 8));
	return value;
}

uint64_t hardware_scountovf(void)
{
	return csr_read(0xda0);
}

/* scountinhibit */
void hardware_inhibit(uint64_t counters, bool inhibited)
{
	if (inhibited)
		csr_set(0x120, counters);
	else
		csr_clear(0x120, counters);
}

void hardware_set_stimecmp(uint64_t deadline)
{
	csr_write(0x14d, deadline);
}

void hardware_enable(uint64_t bits, bool enabled)
{
	if (enabled)
		csr_set(sie, bits);
	else
		csr_clear(sie, bits);
}

uint64_t hardware_enabled(void)
{
	return csr_read(sie);
}

uint64_t hardware_pending(void)
{
	return csr_read(sip);
}

void hardware_clear_pending(uint64_t bits)
{
	csr_clear(sip, bits);
}

void hardware_permit_user_memory(bool permitted)
{
	if (permitted)
		csr_set(sstatus, SSTATUS_SUM);
	else
		csr_clear(sstatus, SSTATUS_SUM);
}
