/* Recognizes calls and signal frames, for fwalk_frame. */
#include "peek_inline.h"

RARELY enum peek_call fwalk_peek_call(const struct fwalk_memory *memory,
				      uint64_t address, uint64_t *callee)
{
	return peek_call(memory, address, callee);
}

RARELY unsigned int fwalk_peek_trampoline(const struct fwalk_memory *memory,
					  uint64_t pc, bool is_return_address)
{
	return peek_trampoline(memory, pc, is_return_address);
}

RARELY bool fwalk_peek_interrupted(const struct fwalk_memory *memory,
				   uint64_t saved, struct fwalk_regs *regs)
{
	uint64_t *value = &regs->pc, offset = 0;

	for (unsigned int i = 0; fwalk_read(memory, saved + offset, value);
	     i++) {
		if (i == FWALK_REGISTERS)
			return true;
		value = &regs->reg[i];
		offset = pattern_saved_register(i);
	}
	return false;
}
