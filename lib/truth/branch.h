/* What an instruction may do to the chain. This is all that the truth decodes. */
#ifndef BRANCH_H
#define BRANCH_H

#include "lib/elf/view.h"

enum branch_kind {
	BRANCH_NONE,
	BRANCH_CALL, /* branches, and writes a link register */
	BRANCH_JUMP, /* may branch to an address from a register */
	BRANCH_RETURN, /* an BRANCH_JUMP through the usual link register */
};

struct branch {
	enum branch_kind kind;
	uint8_t length;
	bool varies; /* what it does depends on registers: s390x's EXECUTE */
	bool adjusts_sp; /* adds a constant to sp, and so stays on its stack */
	/* The rest describe a call. */
	bool direct; /* its target is in the instruction */
	bool millicode; /* the callee may return with sp moved */
	bool skips_data; /* it has the form of a branch over a literal pool */
};

/* Decodes the instruction at the pc. Returns false if it cannot be fetched. */
bool branch_decode(struct branch *branch, const struct view *view);

#endif
