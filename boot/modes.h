/* The modes. Each mode_*.c turns boot arguments into its mode's settings. */
#ifndef MODES_H
#define MODES_H

#include "boot/options.h"
#include "drivers/platform.h"
#include "lib/task/task.h"

struct mode {
	const char *name;
	void (*run)(struct task *task, const struct options *options);
	/*
	 * In place of run(), for a mode that takes the machine as it is: with no
	 * log, task, source or paging. Returns whether all went well.
	 */
	bool (*run_bare)(const struct platform *platform,
			 const struct options *options);
	bool always_steps;
	bool prefer_pmu;
};

/* Makes a mode known. The linker gathers these from all files into a list. */
#define BOOT_MODE(symbol, ...)                          \
	static const struct mode symbol __attribute__(( \
		used, aligned(8), section(".boot_modes"))) = { __VA_ARGS__ }

/* The walkers that were asked for, or else the usual four. Returns how many. */
size_t modes_walkers(const struct options *options, const char *const **names);

/* NULL if there is none of that name. */
const struct mode *modes_find(const char *name);

/* Reads a boot argument's decimal numbers, and returns how many. `text` may be NULL. */
size_t modes_numbers(const char *key, const char *text, uint64_t *numbers,
		     size_t room);

#endif
