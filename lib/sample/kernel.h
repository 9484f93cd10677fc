/*
 * Samples that land in a system call. Their chain is the supervisor's, then the
 * task's from the registers that it made the call with, as perf has them.
 */
#ifndef KERNEL_H
#define KERNEL_H

#include "lib/sample/buffer.h"
#include "lib/harness/walker.h"

/* Makes ready, and logs, the counterpart of the user walker named `name`. */
void kernel_open(struct walker *walker, const char *name,
		 const struct task_kernel *kernel);

/* Fills `slot` in, for a task that is in a call. */
void kernel_sample(struct buffer_slot *slot, const struct task *task,
		   const struct walker *supervisor,
		   const struct fwalk_sampler *user);

/* In ISA/: what Linux uses beside its user walker of that name, or NULL. */
fwalk_walker *kernel_linux_walker(const char *name);

#endif
