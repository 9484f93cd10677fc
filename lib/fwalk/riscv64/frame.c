/*
 * fwalk_frame for riscv64: follows frame pointers.
 *
 *                 full record            GCC's short leaf record
 *     s0      -> |  caller's frame  |    |  caller's frame  |
 *     s0 -  8    |  return address  |    |  caller's s0     |
 *     s0 - 16    |  caller's s0     |    |  locals          |
 *     sp      -> |  locals          |    |  ...             |
 */
#include "collect.h"
#include "links.h"

#define RECORD_SIZE 16

enum fwalk_stop fwalk_frame(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	const struct links_layout layout = { -16, -8, 16 };
	const struct fwalk_memory *memory = &target->memory;
	struct collector collector = collect_into(chain);
	uint64_t sp = regs->reg[ISA_SP];
	uint64_t link = regs->reg[ISA_FP];
	struct links_range range = { sp + RECORD_SIZE, memory->high };

	if (!collect(&collector, regs->pc))
		return FWALK_STOP_FULL;
	if (sp < memory->low || sp > memory->high)
		return FWALK_STOP_OFF_STACK;

	if (links_usable(layout, range, link)) {
		uint64_t word = links_load(memory_bias(memory), link, -8);

		if (!word || (word > link && word <= memory->high)) {
			if (!links_is_address(regs->reg[ISA_RA]))
				return FWALK_STOP_BAD_ADDRESS;
			if (!collect(&collector, regs->reg[ISA_RA]))
				return FWALK_STOP_FULL;
			link = word;
		}
	}
	return links_follow(memory, layout, range, link, chain);
}
