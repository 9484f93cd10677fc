/* An s390x machine with an SCLP, which loads us as it would load Linux. */
#include "drivers/platform.h"

#include "arch/context.h"
#include "arch/s390x/lowcore.h"
#include "drivers/s390x/sclp.h"
#include "lib/base/bytes.h"
#include "lib/base/layout.h"

/* QEMU takes a disabled wait at this address for a clean shutdown. */
#define WAIT_SUCCESS 0xfff
#define WAIT_FAILURE 0xbad0

/* The fenced space has a page-table entry for each page of RAM. */
#define RAM_LIMIT (UINT64_C(1) << 36)
#define MEGABYTE (UINT64_C(1) << 20)

/* The loader fills it in, at 0x10400 in our image. */
struct parameter_area {
	uint64_t ipl_device;
	uint64_t initrd_start;
	uint64_t initrd_size;
	uint64_t unused[13];
	char command_line[896];
};

static void touch(void *address)
{
	(void)*(volatile const uint8_t *)address;
}

/* Standby storage lies above the rest, and gives an addressing exception. */
static uint64_t end_of_storage(uint64_t most)
{
	uint64_t good = 0, end = most;
	struct context probe;

	for (uint64_t at = most; good < end;
	     at = round_up((good + end) / 2, MEGABYTE)) {
		if (context_call(&probe, touch, (void *)(at - 1), NULL) ==
		    TRAP_DONE)
			good = at;
		else
			end = at - MEGABYTE;
	}
	return good;
}

const char *platform_describe(struct platform *platform, uintptr_t boot_word)
{
	const struct parameter_area *area = (const void *)boot_word;

	platform->arguments = area->command_line;
	platform->ram.high =
		end_of_storage(smaller(sclp_memory_size(), RAM_LIMIT));
	platform->initrd = (struct platform_range){
		area->initrd_start, area->initrd_start + area->initrd_size
	};
	platform->spare = (struct platform_range){ (uintptr_t)firmware_end,
						   platform->ram.high };
	if (!platform->ram.high)
		return "the SCLP reports no memory";
	if (platform->spare.low > platform->spare.high)
		return "the firmware does not fit in memory";
	return NULL;
}

void platform_power_off(bool success)
{
	uint64_t psw[2] = { PSW_WAIT | PSW_64BIT,
			    success ? WAIT_SUCCESS : WAIT_FAILURE };

	__asm__ volatile("lpswe %0" : : "Q"(psw));
}
