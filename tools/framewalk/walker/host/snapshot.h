/* A task at one step, as walkers on the host see it. The truth is not part of it. */
#pragma once

#include "fwalk.h"
#include "program/isa.h"
#include "walker/host/space.h"

struct snapshot_file {
	const char *name; /* the task's own path to it, or "[vdso]" */
	const char *path; /* of a copy on the host */
	struct buffer bytes;
};

struct snapshot_module {
	const struct snapshot_file *file;
	uint64_t bias;
	uint64_t start, end; /* of its code, as loaded */
};

struct snapshot {
	const struct isa *isa;
	uint64_t step;
	uint64_t thread; /* the first is 1 */
	uint64_t stack_low, stack_high; /* a later thread's; or zeros */
	struct fwalk_regs regs;
	struct space space;

	/* The program, the vDSO, and then the libraries. */
	ARRAY(struct snapshot_module) modules;
	uint64_t module_version; /* it grows with each change, from 1 */
	struct fwalk_target bounds; /* only the members that are numbers */
};

static inline uint64_t snapshot_sp(const struct snapshot *snapshot)
{
	return snapshot->regs.reg[snapshot->isa->sp];
}
