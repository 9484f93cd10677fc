/* What the parts of the `exact` walker share. */
#ifndef FWALK_EXACT_H
#define FWALK_EXACT_H

#include "cache.h"

/* Not a reason to stop: the walk goes on. */
#define GO_ON FWALK_STOP_COUNT

/*
 * A walk that can follow any rule. If `sp` is not 0, the chain's entries stand,
 * and it goes on from the frame that has that sp and whose pc is just past them.
 */
enum fwalk_stop fwalk_exact_general(const struct fwalk_target *target,
				    const struct fwalk_regs *regs,
				    struct fwalk_chain *chain, uint64_t sp);

#endif
