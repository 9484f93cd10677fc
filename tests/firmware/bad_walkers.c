/* Walkers that misbehave, linked into a firmware for the tests alone. */
#include "lib/harness/walker.h"

/* No memory is here, on either ISA. */
#define NOWHERE (UINT64_C(1) << 44)

static enum fwalk_stop faults(const struct fwalk_target *target,
			      const struct fwalk_regs *regs,
			      struct fwalk_chain *chain)
{
	/* At some steps only, so that it must also recover. */
	if (regs->pc % 4)
		chain->count = *(volatile size_t *)NOWHERE;
	return fwalk_frame(target, regs, chain);
}

static enum fwalk_stop hangs(const struct fwalk_target *target,
			     const struct fwalk_regs *regs,
			     struct fwalk_chain *chain)
{
	while (regs->pc % 4)
		__asm__ volatile("");
	return fwalk_frame(target, regs, chain);
}

static enum fwalk_stop overcounts(const struct fwalk_target *target,
				  const struct fwalk_regs *regs,
				  struct fwalk_chain *chain)
{
	enum fwalk_stop stop = fwalk_frame(target, regs, chain);

	if (regs->pc % 4)
		chain->count = chain->capacity + 1;
	return stop;
}

WALKER_KIND(faulting, .name = "faults", .walk = faults);
WALKER_KIND(hanging, .name = "hangs", .walk = hangs, .is_own = true);
WALKER_KIND(overcounting, .name = "overcounts", .walk = overcounts);
