#include "fake_frames.h"

const uint64_t frames_alignment = 16;
const uint64_t frames_highest_link = FAKE_STACK_END;

void frames_first_link(uint64_t link)
{
	fake.regs.reg[ISA_FP] = link;
}

void frames_put(uint64_t link, uint64_t next, uint64_t address)
{
	fake_store(link - 16, next);
	fake_store(link - 8, address);
}

void frames_make_f_a_leaf(uint64_t next)
{
	fake_store(LINK_F - 16, LINK_G); /* a local variable */
	fake_store(LINK_F - 8, next);
}

void frames_call(uint64_t address, uint64_t callee)
{
	uint64_t offset = callee - (address - 4);
	uint64_t scattered = (offset & 0x100000) << 11 |
			     (offset & 0x7fe) << 20 | (offset & 0x800) << 9 |
			     (offset & 0xff000);

	fake_store_sized(address - 4, scattered | 0xef, 4); /* jal ra */
}

void frames_indirect_call(uint64_t address)
{
	fake_store_sized(address - 4, 0x0001, 2); /* c.nop */
	fake_store_sized(address - 2, 0x9782, 2); /* c.jalr a5 */
}
