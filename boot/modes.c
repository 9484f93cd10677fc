#include "boot/modes.h"

#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/harness/walker.h"

extern const struct mode boot_modes[], boot_modes_end[];

const struct mode *modes_find(const char *name)
{
	size_t size = (uintptr_t)boot_modes_end - (uintptr_t)boot_modes;

	for (size_t i = 0; i < size / sizeof(boot_modes[0]); i++)
		if (strcmp(boot_modes[i].name, name) == 0)
			return &boot_modes[i];
	return NULL;
}

size_t modes_walkers(const struct options *options, const char *const **names)
{
	static const char *usual[] = { NULL, NULL, "frame", "exact" };

	memcpy(usual, walker_linux_names, sizeof(walker_linux_names));
	if (options->no_walkers)
		return 0;
	*names = options->walker_count ? options->walkers : usual;
	return options->walker_count ?: COUNT_OF(usual);
}

size_t modes_numbers(const char *key, const char *text, uint64_t *numbers,
		     size_t room)
{
	size_t count = 0;

	while (text) {
		const char *first = text;
		uint64_t number = 0;

		for (; *text >= '0' && *text <= '9' && number < MMU_LIMIT;
		     text++)
			number = 10 * number + (uint64_t)(*text - '0');
		if (text == first || (*text && *text != ',') || count == room)
			report_fatal(
				REPORT_USAGE,
				"the boot argument %s needs up to %lu decimal addresses",
				key, (uint64_t)room);
		numbers[count++] = number;
		text = *text ? text + 1 : NULL;
	}
	return count;
}
