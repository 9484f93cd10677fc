/* One loaded ELF file. A task's first module is its program; the vDSO is one too. */
#ifndef MODULE_H
#define MODULE_H

#include "lib/elf/elf.h"
#include "lib/log/log_format.h"

struct module {
	struct elf elf;
	uint64_t bias; /* what loading adds to the file's addresses */
	uint64_t code_low, code_high; /* as loaded */
	struct module *next;
	const char *path; /* as the task sees it; NULL for the vDSO */
	bool is_written; /* by the task, so the host has no such file */
};

static inline void module_place(struct module *module, uint64_t bias)
{
	module->bias = bias;
	module->code_low = module->elf.code_low + bias;
	module->code_high = module->elf.code_high + bias;
}

/*
 * How a boot argument names a file that is not loaded yet: the CRC of its path.
 * One that lies at the addresses that it was linked for has the key 0.
 */
static inline uint32_t module_key(const struct module *module)
{
	uint32_t key = 0;

	if (module->path && module->elf.header.e_type == ET_DYN)
		for (const char *at = module->path; *at; at++)
			key = log_crc(key, at, 1);
	return key;
}

#define module_each(one, first) \
	for (const struct module *(one) = (first); one; (one) = (one)->next)

#endif
