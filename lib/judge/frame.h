/* Each ISA's way of building a frame, as far as position.c needs to know it. */
#ifndef JUDGE_FRAME_H
#define JUDGE_FRAME_H

#include "lib/elf/view.h"
#include "lib/isa/store.h"
#include "registers.h"

/* What one call has done to the stack so far. It starts zeroed. */
struct position_frame {
	uint64_t entry_sp;
	uint64_t link; /* the value that leads to the caller's frame */
	/* Where it saved these two, from entry_sp. 0 if it has not. */
	int32_t return_slot;
	int32_t link_slot;
	bool callers_linked;
	bool all_linked; /* so were they and this one, at its latest step */
	bool had_frame;
	bool was_linked;
	bool reloaded; /* it has begun to fetch its return address */
};

enum frame_flow {
	FRAME_GOES_ON,
	FRAME_LOOPS, /* a conditional branch backward */
	FRAME_FORKS, /* any other conditional branch */
	FRAME_LEAVES, /* a jump, a call or a return */
};

/* What an instruction does to a frame. */
struct frame_op {
	uint8_t length;
	enum frame_flow flow;
	bool lowers_sp; /* by a constant */
	bool moves_sp; /* so, or by an amount that is in a register */
	bool links; /* it may complete the link, by means of sp + offset */
	bool loads_return; /* loads the link register from base + offset */
	uint8_t base;
	int32_t offset;
	struct store store;
};

/* Returns false if the instruction cannot be fetched. */
bool frame_decode(struct frame_op *op, const struct view *view, uint64_t pc);

/* On entry to a function: what its frame must come to hold, to be linked. */
uint64_t frame_link(const struct fwalk_regs *regs);

/* Whether storing that value at `address`, from register `reg`, saves it. */
bool frame_saves_link(const struct position_frame *frame,
		      const struct fwalk_regs *regs, unsigned int reg,
		      uint64_t address);

/* Whether an instruction that `links`, with this offset, would really do so. */
bool frame_would_link(const struct position_frame *frame,
		      const struct fwalk_regs *regs, int32_t offset);

enum frame_state {
	FRAME_UNLINKED,
	FRAME_LINKED,
	FRAME_GROWING, /* sp has left the link behind, for the moment */
};

enum frame_state frame_state(const struct position_frame *frame,
			     const struct view *view, uint64_t return_address);

/* Whether a walker that comes to the running frame would end its chain there. */
bool frame_ends_chain(const struct view *view);

static inline uint64_t frame_slot(const struct position_frame *frame,
				  int32_t slot)
{
	return frame->entry_sp + (uint64_t)(int64_t)slot;
}

#endif
