/*
 * Any riscv64 machine with an SBI and a device tree. Output and power-off use
 * semihosting where it is on: it is a hundred times as fast as the SBI's
 * console, and the only way to end QEMU's sifive_u and spike.
 */
#include "drivers/platform.h"

#include "arch/context.h"
#include "drivers/fdt.h"
#include "drivers/riscv64/finisher.h"
#include "drivers/riscv64/sbi.h"
#include "drivers/riscv64/sources.h"
#include "drivers/riscv64/uart.h"
#include "lib/base/bytes.h"
#include "lib/base/layout.h"
#include "lib/base/report.h"

#define SYS_WRITE0 0x04
#define SYS_ERRNO 0x13
#define SYS_EXIT 0x18
#define ADP_STOPPED_APPLICATION_EXIT 0x20026

/* The addresses above this are the tasks'. */
#define RAM_LIMIT (UINT64_C(1) << 37)

#define VENDOR_THEAD 0x5b7
#define TH_SXSTATUS_MAEE (1u << 21)
/* Cacheable, bufferable and shareable. */
#define TH_PTE_MEMORY (UINT64_C(7) << 60)

#define SBI_DBCN_CONSOLE_WRITE 0
#define SBI_DBCN_CONSOLE_READ 1
#define SBI_SRST_SYSTEM_RESET 0
#define SBI_SRST_SHUTDOWN 0

const struct source_driver *const source_drivers[] = {
	&timer_sstc, &timer_sbi, &pmu_instructions, &pmu_cycles, NULL,
};

static bool semihosting;
static bool debug_console; /* it replaces the two legacy console calls */
static bool own_uart;
static int64_t early_input = -1; /* read early, and kept for read_byte() */

/* The two shifts mark the ebreak. All three must be full-size, on one page. */
static void semihost(uint64_t operation, const void *argument)
{
	register uint64_t a0 __asm__("a0") = operation;
	register const void *a1 __asm__("a1") = argument;

	__asm__ volatile(".balign 16\n\t"
			 ".option push\n\t"
			 ".option norvc\n\t"
			 "slli zero, zero, 0x1f\n\t"
			 "ebreak\n\t"
			 "srai zero, zero, 7\n\t"
			 ".option pop"
			 : "+r"(a0)
			 : "r"(a1)
			 : "memory");
}

static void try_semihosting(void *unused)
{
	semihost(SYS_ERRNO, unused);
}

void platform_open_console(void)
{
	struct context probe;

	/* With semihosting off, the ebreak is an ordinary breakpoint. */
	semihosting = context_call(&probe, try_semihosting, NULL, NULL) ==
		      TRAP_DONE;
	debug_console = sbi_has(SBI_EXT_DBCN);
}

static void touch(void *address)
{
	(void)*(volatile const uint8_t *)address;
}

static struct platform_range range_of(uint64_t base, uint64_t size)
{
	return (struct platform_range){ base, base + size };
}

/* If one of the node's banks holds the firmware, our RAM is the rest of it. */
static void read_memory(struct platform *platform, const struct fdt *fdt,
			const struct fdt_node *node)
{
	uint64_t base, size;

	for (size_t i = 0; fdt_range(fdt, node, i, &base, &size); i++)
		if (base <= (uintptr_t)firmware_text &&
		    (uintptr_t)firmware_end - base <= size)
			platform->ram = (struct platform_range){
				(uintptr_t)firmware_text,
				smaller(base + size, RAM_LIMIT)
			};
}

static void read_chosen(struct platform *platform, const struct fdt *fdt)
{
	platform->arguments = fdt_string(fdt, "chosen", "bootargs");
	platform->initrd = (struct platform_range){
		fdt_number(fdt, "chosen", "linux,initrd-start", 0),
		fdt_number(fdt, "chosen", "linux,initrd-end", 0)
	};
}

/* `node` is /reserved-memory, or zeroed if there is none. */
static void find_spare(struct platform *platform, const struct fdt *fdt,
		       struct fdt_node node)
{
	struct platform_range spare = { (uintptr_t)firmware_end,
					platform->ram.high };
	uint64_t base, size;

	while (node.depth && fdt_next_node(fdt, &node) && node.depth > 2)
		for (size_t i = 0; fdt_range(fdt, &node, i, &base, &size); i++)
			spare = platform_avoid(spare, range_of(base, size));
	for (size_t i = 0; fdt_reservation(fdt, i, &base, &size); i++)
		spare = platform_avoid(spare, range_of(base, size));
	platform->spare = platform_avoid(spare, platform->boot_data);
}

/*
 * With its extended page attributes on, a T-Head core takes a page's memory type
 * from the entry. Zeros there mean uncached, where atomic instructions fault.
 */
static void read_thead_status(void *unused)
{
	(void)unused;
	if (csr_read(0x5c0) & TH_SXSTATUS_MAEE)
		cpu_memory_type = TH_PTE_MEMORY;
}

const char *platform_describe(struct platform *platform, uintptr_t boot_word)
{
	struct fdt_node reserved = { 0 };
	struct context probe;
	struct fdt fdt;

	if (context_call(&probe, touch, (void *)boot_word, NULL) != TRAP_DONE ||
	    !fdt_open(&fdt, (const void *)boot_word))
		return "the loader passed no device tree";
	platform->boot_data = range_of(boot_word, fdt.size);
	own_uart = !semihosting && !debug_console && uart_open(&fdt);
	platform->has_slow_console = !semihosting && !debug_console &&
				     !own_uart;
	read_chosen(platform, &fdt);
	for (struct fdt_node node = { 0 }; fdt_next_node(&fdt, &node);) {
		if (node.depth == 2 && fdt_node_is(&node, "memory"))
			read_memory(platform, &fdt, &node);
		if (node.depth == 2 && fdt_node_is(&node, "reserved-memory"))
			reserved = node;
		finisher_consider(&fdt, &node);
	}
	if (sbi_call(SBI_EXT_BASE, SBI_BASE_GET_MVENDORID, 0).value ==
	    VENDOR_THEAD)
		context_call(&probe, read_thead_status, NULL, NULL);
	if (!platform->ram.high)
		return "the device tree describes no memory that holds the firmware";
	find_spare(platform, &fdt, reserved);
	timer_set_frequency(fdt_number(&fdt, "cpus", "timebase-frequency", 0));
	return NULL;
}

/* Returns how many bytes the SBI has taken. */
static size_t write_some(const char *text, size_t size)
{
	struct sbi_result result;

	if (!debug_console) {
		sbi_call(SBI_EXT_CONSOLE_PUTCHAR, 0, (uint8_t)*text);
		return 1;
	}
	result = sbi_call(SBI_EXT_DBCN, SBI_DBCN_CONSOLE_WRITE, size,
			  (uintptr_t)text);
	return result.error ? size : result.value;
}

/* Negative if no input is waiting. */
static int64_t read_byte(void)
{
	struct sbi_result result;
	uint8_t byte = 0;

	if (!debug_console)
		return sbi_call(SBI_EXT_CONSOLE_GETCHAR, 0, 0).error;
	result = sbi_call(SBI_EXT_DBCN, SBI_DBCN_CONSOLE_READ, 1,
			  (uintptr_t)&byte);
	return result.error || !result.value ? -1 : byte;
}

static void write_by_sbi(const char *text, size_t size)
{
	/* spike's console has one register, so output overwrites input. */
	if (early_input < 0 && !report_is_plain())
		early_input = read_byte();
	for (size_t done = 0; done < size;)
		done += write_some(text + done, size - done);
}

void platform_write(const char *text, size_t size)
{
	/* Unlike SYS_WRITE, SYS_WRITE0 blocks until the host has read it all. */
	if (semihosting)
		semihost(SYS_WRITE0, text);
	else if (own_uart)
		uart_write(text, size);
	else
		write_by_sbi(text, size);
}

bool platform_received(char byte)
{
	int64_t input = early_input < 0 ? read_byte() : early_input;

	early_input = -1;
	/* Bounded, so that endless input cannot hold the task up. */
	for (int i = 0; i < 64 && input >= 0 && input != byte; i++)
		input = read_byte();
	return input == byte;
}

void platform_power_off(bool success)
{
	uint64_t reason[] = { ADP_STOPPED_APPLICATION_EXIT, !success };

	if (semihosting)
		semihost(SYS_EXIT, reason);
	finisher_exit(success);
	sbi_call(SBI_EXT_SRST, SBI_SRST_SYSTEM_RESET, SBI_SRST_SHUTDOWN,
		 !success);
	sbi_call(SBI_EXT_SHUTDOWN, 0, 0);
	__asm__ volatile("wfi");
}
