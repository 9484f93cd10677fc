/* Noticing when a program takes its own chain apart. */
#ifndef FRAMES_H
#define FRAMES_H

#include "lib/truth/shadow_stacks.h"

/* The newest activation has run `branch`, at `from`, which is no call or jump. */
void frames_follow(struct shadow *shadow, const struct branch *branch,
		   uint64_t from, const struct fwalk_regs *regs);

/* Call it at each step, once the shadow stack is up to date. */
void frames_arrive(struct shadow *shadow, const struct fwalk_regs *regs);

#endif
