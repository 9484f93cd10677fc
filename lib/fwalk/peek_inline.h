/*
 * Recognizes calls and signal trampolines. peek.h has these as functions, and
 * describes them. fwalk_exact takes them inline, to save stack.
 */
#ifndef FWALK_PEEK_INLINE_H
#define FWALK_PEEK_INLINE_H

#include "patterns.h"

static inline enum peek_call peek_call(const struct fwalk_memory *memory,
				       uint64_t address, uint64_t *callee)
{
	uint8_t bytes[PATTERN_CALL_LENGTH];

	*callee = 0;
	if (!peek(memory, address - sizeof(bytes), bytes, sizeof(bytes)))
		return PEEK_UNREADABLE;
	return pattern_call(bytes, address, callee);
}

/*
 * While the supervisor serves the trampoline's system call, the pc is just past
 * it. That is the trampoline's only if no other code begins there.
 */
static inline unsigned int peek_trampoline(const struct fwalk_memory *memory,
					   uint64_t pc, bool is_return_address)
{
	const unsigned int length = PATTERN_TRAMPOLINE_LENGTH;
	unsigned int saved = 0, most = is_return_address ? 0 : length;
	uint8_t bytes[PATTERN_TRAMPOLINE_LENGTH + 2];

	if (pc % 2)
		return 0;
	bytes[length] = bytes[length + 1] = 0;
	for (unsigned int back = 0; back <= most && !saved; back += 2) {
		if (peek(memory, pc - back, bytes,
			 back < length ? length : length + 2) &&
		    !bytes_halfword(bytes + length))
			saved = pattern_trampoline(bytes);
	}
	return saved;
}

#endif
