#include "fake_frames.h"

const uint64_t frames_alignment = 8;
const uint64_t frames_highest_link = FAKE_STACK_END - 160;

void frames_first_link(uint64_t link)
{
	fake_store(fake.regs.reg[ISA_SP], link);
}

void frames_put(uint64_t link, uint64_t next, uint64_t address)
{
	fake_store(link, next);
	fake_store(link + 112, address);
}

void frames_make_f_a_leaf(uint64_t next)
{
	frames_put(LINK_F, next, 0);
}

void frames_call(uint64_t address, uint64_t callee)
{
	fake_store_sized(address - 6, 0xc0e5, 2); /* brasl %r14 */
	fake_store_sized(address - 4, (callee - (address - 6)) / 2, 4);
}

void frames_indirect_call(uint64_t address)
{
	fake_store_sized(address - 6, 0x07000700, 4); /* two nopr */
	fake_store_sized(address - 2, 0x0de1, 2); /* basr %r14, %r1 */
}
