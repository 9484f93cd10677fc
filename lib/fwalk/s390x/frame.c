/*
 * fwalk_frame for s390x: follows the backchain. A function saves r14 in its
 * caller's frame, so the slot in the frame at r15 is never wanted. The
 * interrupted function F, which P called, is in one of three states. Addresses
 * grow upward.
 *
 *        a full frame            a leaf's frame           no frame (yet)
 *
 *  +112 | return to G   |      | return to G   |        | return to G   |
 *       | G's backchain |      | G's backchain |        | G's backchain |
 *       |               |      |               |        |               |
 *  +112 | return to P   |      | stale         |        | stale         |
 *       | P's backchain |      | P's backchain | r15 -> | P's backchain |
 *       |               |      |               |
 *  +112 | stale         |      | stale         |
 * r15-> | F's backchain | r15->| F's backchain |
 *                               r14: return to P         r14: return to P
 */
#include "backchain.h"
#include "collect.h"
#include "links.h"

#define BRASL_LENGTH 6

enum fwalk_stop fwalk_frame(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	const struct links_layout layout = { .next = BACKCHAIN_LINK,
					     .address = BACKCHAIN_SAVED_R14,
					     .alignment = BACKCHAIN_ALIGNMENT };
	const struct fwalk_memory *memory = &target->memory;
	struct collector collector = collect_into(chain);
	uint64_t sp = regs->reg[ISA_SP], link, saved = 0;
	struct links_range range = { sp + 1,
				     memory->high - BACKCHAIN_FRAME_SIZE };
	uintptr_t bias = memory_bias(memory);
	enum fwalk_stop stop = LINKS_GO_ON;
	bool leaf_frame = false;

	if (!collect(&collector, regs->pc))
		return FWALK_STOP_FULL;
	if (sp < memory->low || sp > range.most || range.most > memory->high)
		return FWALK_STOP_OFF_STACK;
	if (sp % BACKCHAIN_ALIGNMENT)
		return FWALK_STOP_MISALIGNED;

	/* GCC's prologue saves r14, then uses it to hold the new backchain. */
	if (regs->reg[ISA_RA] == sp)
		range.least = link = sp;
	else
		link = links_load(bias, sp, layout.next);
	if (links_usable(layout, range, link)) {
		saved = links_load(bias, link, layout.address);
		/* If the stale word is an old return address, we are fooled. */
		leaf_frame = !links_is_address(saved);
	}
	if (leaf_frame) {
		range.least = link + 1;
		link = links_load(bias, link, layout.next);
	}
	if (leaf_frame ||
	    fwalk_links_miss_caller(memory, regs, BRASL_LENGTH, saved))
		stop = links_append(chain, regs->reg[ISA_RA]);
	return stop == LINKS_GO_ON ?
		       links_follow(memory, layout, range, link, chain) :
		       stop;
}
