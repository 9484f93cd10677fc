/* One loaded ELF file. A task's first module is its program; the vDSO is one too. */
#ifndef MODULE_H
#define MODULE_H

#include "lib/elf/elf.h"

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

#define module_each(one, first) \
	for (const struct module *(one) = (first); one; (one) = (one)->next)

#endif
