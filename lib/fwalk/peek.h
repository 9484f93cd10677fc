/*
 * What a walk learns by reading a few bytes of code through its memory view.
 * fwalk_decode() is too large and too slow for that, so ISA/patterns.h knows
 * just the instructions that matter here.
 */
#ifndef FWALK_PEEK_H
#define FWALK_PEEK_H

#include "memory.h"

/* Off the usual path: compiled to be small, not fast. */
#define RARELY __attribute__((cold, noinline))

static inline bool peek(const struct fwalk_memory *memory, uint64_t address,
			void *bytes, size_t size)
{
	if (!memory->read)
		return false;
	return memory->read(memory->context, address, bytes, size);
}

/* ---- The instruction before a return address ---- */

enum peek_call {
	PEEK_NO_CALL,
	PEEK_CALL, /* through the usual link register */
	PEEK_OTHER_CALL,
	PEEK_UNREADABLE,
};

/* `callee` gets the target of a direct call, or else 0. */
enum peek_call fwalk_peek_call(const struct fwalk_memory *memory,
			       uint64_t address, uint64_t *callee);

/* ---- Linux's signal frames ---- */

/*
 * If `pc` is in a signal trampoline, returns how far above sp the interrupted
 * registers are saved; else 0. A return address can only be its beginning.
 */
unsigned int fwalk_peek_trampoline(const struct fwalk_memory *memory,
				   uint64_t pc, bool is_return_address);

bool fwalk_peek_interrupted(const struct fwalk_memory *memory, uint64_t saved,
			    struct fwalk_regs *regs);

/* ---- The instructions ahead of the pc ---- */

/* What one of them does. The link is s0 on riscv64, and r15 on s390x. */
enum peek_effect {
	PEEK_SAVES_RA = 0x01,
	PEEK_LOADS_RA = 0x02,
	PEEK_LINKS = 0x04, /* points the link at a new frame */
	PEEK_FILLS_LINK = 0x08, /* stores the backchain */
	PEEK_UNLINKS = 0x10, /* gives the link its caller's value back */
	PEEK_CALLS = 0x20,
	PEEK_RETURNS = 0x40,
	PEEK_ESCAPES = 0x80, /* goes where we cannot follow */
};

/* The state of the interrupted function's frame. */
enum peek_frame {
	PEEK_FRAME_FULL, /* linked, and it holds the return address */
	PEEK_FRAME_LEAF, /* linked, with the return address in its register */
	PEEK_FRAME_NONE, /* the link is still, or again, the caller's */
	PEEK_FRAME_HALF, /* none of these: half built, or built without a link */
	PEEK_FRAME_OBSCURE, /* the code does not say */
	PEEK_FRAME_UNREADABLE,
};

enum peek_frame fwalk_peek_frame(const struct fwalk_memory *memory,
				 uint64_t pc);

#endif
