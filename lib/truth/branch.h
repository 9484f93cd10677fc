/* What an instruction may do to the chain. This is all that the truth decodes. */
#ifndef BRANCH_H
#define BRANCH_H

#include "lib/elf/view.h"
#include "lib/isa/store.h"

enum branch_kind {
	BRANCH_NONE,
	BRANCH_DIRECT, /* may branch to an address in the instruction */
	BRANCH_CALL, /* branches, and writes a link register */
	BRANCH_JUMP, /* may branch to an address from a register or a table */
	BRANCH_RETURN, /* a BRANCH_JUMP through the usual link register */
};

struct branch {
	enum branch_kind kind;
	uint8_t length;
	bool conditional;
	bool varies; /* what it does depends on registers: s390x's EXECUTE */
	bool adjusts_sp; /* adds a constant to sp */
	bool sets_sp; /* loads it, or computes it from other registers */
	uint8_t sp_source; /* then, the first of those, or the load's base */
	bool loads_sp; /* it sets sp, from memory */
	bool sets_link; /* loads, copies or computes the usual link register */
	bool makes_link; /* it does so by completing an address */
	bool makes_other_link; /* it completes an address in one of CPU_OTHER_LINKS */
	struct store store;
	/* The rest describe a call. */
	bool direct; /* its target is in the instruction */
	bool millicode; /* the callee may return with sp moved */
	bool skips_data; /* it has the form of a branch over a literal pool */
};

/* Returns false if the instruction cannot be fetched. */
bool branch_decode(struct branch *branch, const struct view *view, uint64_t pc);

#endif
