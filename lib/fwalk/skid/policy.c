/* The two skid policies that Linux has had. */
#include "fwalk.h"

static void sample_at(const struct fwalk_sampler *sampler,
		      const struct fwalk_latch *latch,
		      const struct fwalk_regs *regs,
		      struct fwalk_sample *sample)
{
	sample->stop = sampler->walk(sampler->target, regs, &sample->chain);
	sample->address = latch->valid ? latch->address : regs->pc;
	sample->exact_address = latch->valid;
	sample->claimed = sample->over_budget = false;
}

void fwalk_skid_mixed(const struct fwalk_sampler *sampler,
		      const struct fwalk_latch *latch,
		      const struct fwalk_regs *regs,
		      struct fwalk_sample *sample)
{
	struct fwalk_regs mixed;

	mixed.pc = latch->valid ? latch->address : regs->pc;
	mixed.flags = regs->flags;
	for (unsigned int reg = 0; reg < FWALK_REGISTERS; reg++)
		mixed.reg[reg] = regs->reg[reg];
	sample_at(sampler, latch, &mixed, sample);
}

void fwalk_skid_interrupt(const struct fwalk_sampler *sampler,
			  const struct fwalk_latch *latch,
			  const struct fwalk_regs *regs,
			  struct fwalk_sample *sample)
{
	sample_at(sampler, latch, regs, sample);
}
