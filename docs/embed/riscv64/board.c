/* QEMU's virt machine, at its fixed addresses. */
#include "../board.h"

#define UART_THR ((volatile uint8_t *)0x10000000)
#define CLINT_MTIMECMP ((volatile uint64_t *)0x2004000)
#define CLINT_MTIME ((volatile uint64_t *)0x200bff8)
#define FINISHER ((volatile uint32_t *)0x100000)
#define FINISHER_PASS 0x5555

#define MIE_MTIE 0x80
#define MSTATUS_MIE 0x8

#define TICKS_PER_MILLISECOND 10000

void board_print(const char *text)
{
	while (*text)
		*UART_THR = (uint8_t)*text++;
}

void board_power_off(void)
{
	for (;;)
		*FINISHER = FINISHER_PASS;
}

void board_start_timer(void)
{
	*CLINT_MTIMECMP = *CLINT_MTIME + TICKS_PER_MILLISECOND;
	__asm__ volatile("csrs mie, %0" : : "r"(MIE_MTIE));
}

void board_wait(void)
{
	for (;;)
		__asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_MIE));
}
