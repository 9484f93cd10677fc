/*
 * fwalk_frame for s390x: follows the backchain. F was called by P.
 *
 *            + 112 |  F's return address  |
 *     P's frame -> |  P's backchain       | <-+
 *                  |  F's locals          |   |
 *            + 112 |  stale               |   |
 *     r15       -> |  F's backchain       | --+
 */
#include "backchain.h"
#include "collect.h"
#include "links.h"

enum fwalk_stop fwalk_frame(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	const struct links_layout layout = { BACKCHAIN_LINK,
					     BACKCHAIN_SAVED_R14,
					     BACKCHAIN_ALIGNMENT };
	const struct fwalk_memory *memory = &target->memory;
	struct collector collector = collect_into(chain);
	uint64_t sp = regs->reg[ISA_SP];
	struct links_range range = { sp + 1,
				     memory->high - BACKCHAIN_FRAME_SIZE };

	if (!collect(&collector, regs->pc))
		return FWALK_STOP_FULL;
	if (memory->high < BACKCHAIN_FRAME_SIZE || sp < memory->low ||
	    sp > range.most)
		return FWALK_STOP_OFF_STACK;
	if (sp % BACKCHAIN_ALIGNMENT)
		return FWALK_STOP_MISALIGNED;
	return links_follow(memory, layout, range,
			    links_load(memory_bias(memory), sp, BACKCHAIN_LINK),
			    chain);
}
