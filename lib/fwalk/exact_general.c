/* The general path without the extras, for firmware that has little room. */
#include "exact_walk.h"

RARELY enum fwalk_stop fwalk_exact_general(const struct fwalk_target *target,
					   const struct fwalk_regs *regs,
					   struct fwalk_chain *chain,
					   uint64_t sp)
{
	if (target->extras)
		return target->extras(target, regs, chain, sp);
	return walk_general(target, regs, chain, sp);
}
