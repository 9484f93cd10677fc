/* Reading the code that is about to run. */
#ifndef AHEAD_H
#define AHEAD_H

#include "lib/truth/branch.h"

/* What it does first with the value in the link register. */
enum link_use {
	LINK_UNSEEN,
	LINK_NEEDED, /* it stores the value, or returns to it */
	LINK_DROPPED, /* it overwrites the value */
};

/* What the code does from some pc to its next call or unconditional jump. */
struct ahead {
	enum branch_kind ends_in; /* BRANCH_NONE if that is too far */
	bool is_thunk; /* it is only an EXECUTE of a jump */
	bool sets_sp;
	uint8_t first_sp_source; /* the register that it first sets sp from, or sp */
	uint32_t sp_sources; /* the registers that it replaces sp from */
	uint32_t pushed; /* the registers that it stores on the stack */
	enum link_use link;
};

struct ahead ahead_read(const struct view *view, uint64_t pc);

static inline bool ahead_jumps(struct ahead ahead)
{
	return ahead.ends_in == BRANCH_JUMP || ahead.ends_in == BRANCH_RETURN;
}

/* Whether it sets sp, and not from the frame that it is in. */
bool branch_replaces_sp(const struct branch *branch);

/* The registers that it stores, as a set. */
uint32_t branch_stored(const struct branch *branch);

/* Whether one of a set of registers holds this value. */
static inline bool any_register_holds(const struct fwalk_regs *regs,
				      uint32_t set, uint64_t value)
{
	for (size_t i = 0; set; i++, set >>= 1)
		if (set & 1 && regs->reg[i] == value)
			return true;
	return false;
}

#endif
