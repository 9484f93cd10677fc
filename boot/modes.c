#include "boot/modes.h"

#include "lib/base/bytes.h"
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
	*names = options->walker_count ? options->walkers : usual;
	return options->walker_count ?: COUNT_OF(usual);
}
