/* The machine: what its loader passed, its console, and powering off. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The physical addresses [low, high). */
struct platform_range {
	uint64_t low;
	uint64_t high;
};

struct platform {
	const char *arguments;
	struct platform_range ram;
	struct platform_range spare; /* the unreserved RAM above the firmware */
	struct platform_range initrd;
	struct platform_range boot_data; /* to be kept: the device tree */
	uint64_t boot_cpu; /* this hart's id, or this CPU's address */
	bool has_slow_console; /* each byte is a call of the firmware below */
};

/* The larger of what lies below `used` and what lies above it. */
static inline struct platform_range platform_avoid(struct platform_range range,
						   struct platform_range used)
{
	uint64_t below = used.low > range.low ? used.low - range.low : 0;
	uint64_t above = used.high < range.high ? range.high - used.high : 0;

	if (used.high <= range.low || used.low >= range.high)
		return range;
	if (below > above)
		return (struct platform_range){ range.low, used.low };
	return (struct platform_range){ range.high - above, range.high };
}

void platform_open_console(void);

/*
 * `boot_word` is where the loader has described the machine. Returns NULL, or
 * what is wrong.
 */
const char *platform_describe(struct platform *platform, uintptr_t boot_word);

/* A log_sink. */
void platform_write(const char *text, size_t size);

/* Reads what input is waiting, and says whether `byte` was in it. */
bool platform_received(char byte);

void platform_power_off(bool success);

#endif
