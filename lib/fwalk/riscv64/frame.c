/*
 * fwalk_frame for riscv64: follows frame pointers. The interrupted function F,
 * which P called, is in one of three states. Addresses grow upward.
 *
 *         a full record       GCC's short record      no record (yet)
 *
 *       +-------------+        +-------------+   s0 -> +-------------+
 *       | return to G |        | return to G |         | return to G |
 *       | G's s0      |        | G's s0      |         | G's s0      |
 *       | P's locals  |        | P's locals  |         | P's locals  |
 * s0 -> +-------------+  s0 -> +-------------+         +-------------+
 *    -8 | return to P |     -8 | P's s0      |
 *   -16 | P's s0      |        | F's locals  |
 *       | F's locals  |
 *                              ra: return to P         ra: return to P
 */
#include "collect.h"
#include "links.h"

#define RECORD_SIZE 16
#define JAL_LENGTH 4

/* A return address does not point into the stack. The outermost link is 0. */
static bool is_link(const struct fwalk_memory *memory, uint64_t word)
{
	return !word || (word >= memory->low && word <= memory->high);
}

enum fwalk_stop fwalk_frame(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	const struct links_layout layout = { .next = -16,
					     .address = -8,
					     .alignment = 16 };
	const struct fwalk_memory *memory = &target->memory;
	struct collector collector = collect_into(chain);
	uint64_t sp = regs->reg[ISA_SP], link = regs->reg[ISA_FP], saved = 0;
	struct links_range range = { sp + RECORD_SIZE, memory->high };
	enum fwalk_stop stop = LINKS_GO_ON;
	bool short_record = false;

	if (!collect(&collector, regs->pc))
		return FWALK_STOP_FULL;
	if (sp < memory->low || sp > memory->high || range.least < sp)
		return FWALK_STOP_OFF_STACK;

	if (links_usable(layout, range, link)) {
		saved = links_load(memory_bias(memory), link, layout.address);
		short_record = is_link(memory, saved);
	}
	if (short_record) {
		range.least = link + 1;
		link = saved;
	}
	if (short_record ||
	    fwalk_links_miss_caller(memory, regs, JAL_LENGTH, saved))
		stop = links_append(chain, regs->reg[ISA_RA]);
	return stop == LINKS_GO_ON ?
		       links_follow(memory, layout, range, link, chain) :
		       stop;
}
