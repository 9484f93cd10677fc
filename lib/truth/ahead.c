#include "lib/truth/ahead.h"

#include "registers.h"

/* How far straight-line code is read, in instructions. */
#define LOOKAHEAD 96

bool branch_replaces_sp(const struct branch *branch)
{
	return branch->sets_sp && branch->sp_source != CPU_SP &&
	       branch->sp_source != CPU_FRAME;
}

uint32_t branch_stored(const struct branch *branch)
{
	const struct store *store = &branch->store;
	uint32_t set = 0;

	for (unsigned int n = 0; n < store->count; n++)
		set |= 1u << (store->first + n * store->stride) %
				     CPU_GENERAL_REGISTERS;
	return set;
}

static enum link_use link_use_of(const struct branch *branch)
{
	if (branch->sets_link)
		return LINK_DROPPED;
	if (branch->kind == BRANCH_RETURN ||
	    branch_stored(branch) >> CPU_LINK & 1)
		return LINK_NEEDED;
	return LINK_UNSEEN;
}

struct ahead ahead_read(const struct view *view, uint64_t pc)
{
	struct ahead ahead = { .first_sp_source = CPU_SP };
	struct branch branch;

	for (int i = 0; i < LOOKAHEAD && !ahead.ends_in &&
			branch_decode(&branch, view, pc);
	     i++, pc += branch.length) {
		if (branch.sets_sp && !ahead.sets_sp)
			ahead.first_sp_source = branch.sp_source;
		ahead.sets_sp |= branch.sets_sp;
		if (branch_replaces_sp(&branch))
			ahead.sp_sources |= 1u << branch.sp_source;
		if (branch.store.base == CPU_SP)
			ahead.pushed |= branch_stored(&branch);
		ahead.link = ahead.link ?: link_use_of(&branch);
		if (!branch.conditional)
			ahead.ends_in = branch.kind;
		ahead.is_thunk = !i && branch.varies && ahead_jumps(ahead);
	}
	/* The thunk for `br %r14` stands for that jump, and is no callee. */
	if (ahead.is_thunk && ahead.ends_in == BRANCH_RETURN)
		ahead.link = LINK_DROPPED;
	return ahead;
}
