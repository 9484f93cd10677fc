/* QEMU's s390-ccw-virtio machine, whose SCLP finishes each request at once. */
#include "../board.h"

#define SCLP_WRITE_EVENT_MASK 0x780005
#define SCLP_WRITE_EVENT_DATA 0x760005
#define SCLP_EVENT_ASCII 0x1a
#define SCLP_MASK_ASCII 0x40

#define CR0_CPU_TIMER 0x400
#define TICKS_PER_MILLISECOND 4096000

static _Alignas(4096) struct {
	uint16_t length;
	uint8_t header[6];
	uint16_t event_length;
	uint8_t type;
	uint8_t flags[3];
	char text[80];
} message = { .type = SCLP_EVENT_ASCII };

static _Alignas(32) struct {
	uint16_t length;
	uint8_t header[8];
	uint16_t mask_length;
	uint32_t receive, send, sclp_receive, sclp_send;
} masks = { .length = 28, .mask_length = 4, .send = SCLP_MASK_ASCII };

static void service_call(uint64_t command, void *block)
{
	__asm__ volatile(".insn rre, 0xb2200000, %0, %1"
			 :
			 : "d"(command), "a"(block)
			 : "cc", "memory");
}

void board_print(const char *text)
{
	size_t size = 0;

	for (; text[size] && size < sizeof(message.text); size++)
		message.text[size] = text[size];
	message.event_length = (uint16_t)(6 + size);
	message.length = (uint16_t)(8 + message.event_length);
	service_call(SCLP_WRITE_EVENT_MASK, &masks);
	service_call(SCLP_WRITE_EVENT_DATA, &message);
}

void board_power_off(void)
{
	/* QEMU takes a disabled wait at 0xfff for a shutdown. */
	static const uint64_t psw[2] = { 0x0002000180000000, 0xfff };

	for (;;)
		__asm__ volatile("lpswe %0" : : "Q"(psw));
}

void board_start_timer(void)
{
	uint64_t ticks = TICKS_PER_MILLISECOND, cr0 = CR0_CPU_TIMER;

	__asm__ volatile("spt %0; lctlg 0, 0, %1" : : "Q"(ticks), "Q"(cr0));
}

void board_wait(void)
{
	const uint8_t external_interrupts = 0x01;

	for (;;)
		__asm__ volatile("ssm %0" : : "Q"(external_interrupts));
}
