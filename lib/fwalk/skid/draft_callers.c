/* Lists, for each function, the blocks that it may return to. */
#include "draft.h"

/* Whether one of the function's returns goes through a register other than ra. */
static bool returns_oddly(const struct draft *draft, uint32_t first)
{
	for (const struct item *item = *draft_list(draft, first, LIST_RETURNS);
	     item; item = item->next) {
		const struct map_block *block = &draft->blocks[item->block];
		unsigned int last = block->halfwords - 1u;
		struct insn insn;

		while (!(block->starts >> last & 1))
			last--;
		draft_decode(draft, &insn, block->start / 2 + last);
		if (insn.via != ISA_RA)
			return true;
	}
	return false;
}

/*
 * A signal handler may make the interrupted code call a function, which then returns
 * to any instruction at all. Nothing is seen to call it, and it must give ra back.
 */
static void find_injected(struct draft *draft)
{
	bool *is_ordinary =
		draft_take(draft, draft->function_count, sizeof(bool));

	if (!is_ordinary)
		return;
	for (uint32_t i = 0; i < draft->function_count; i++)
		is_ordinary[i] = false;
	for (uint32_t i = 0; i < draft->block_count; i++) {
		const struct map_block *block = &draft->blocks[i];

		if (block->callee != NO_BLOCK)
			is_ordinary[draft_function(draft, block->callee)] =
				true;
		if (block->flags & BLOCK_TAIL_CALLED)
			is_ordinary[draft_function(draft, i)] = true;
	}
	for (uint32_t i = 0; i < draft->function_count; i++)
		is_ordinary[i] |= !returns_oddly(draft, draft->first_blocks[i]);
	for (uint32_t i = 0; i < draft->block_count; i++) {
		if (!is_ordinary[draft_function(draft, i)])
			draft->blocks[i].flags |= FAMILY_CUT;
	}
}

static void add_caller(struct draft *draft, uint32_t after)
{
	uint32_t callee = draft->blocks[after - 1].callee;

	if (callee == NO_BLOCK ||
	    draft->blocks[callee].flags & FAMILY_POINTER_TAIL)
		draft_prepend(draft, &draft->lists[draft->block_count], after);
	if (callee == NO_BLOCK)
		return;
	for (const struct item *member =
		     *draft_list(draft, callee, LIST_FAMILY);
	     member; member = member->next)
		draft_prepend(draft,
			      draft_list(draft, member->block, LIST_CALLERS),
			      after);
}

void fwalk_draft_callers(struct draft *draft)
{
	/* For each distance, a chain of blocks through `previous`. */
	uint32_t *last = draft_take(draft, FWALK_MAX_SKID, sizeof(*last));
	uint32_t *previous =
		draft_take(draft, draft->block_count, sizeof(*previous));

	if (!last || !previous)
		return;
	find_injected(draft);
	for (unsigned int i = 0; i < FWALK_MAX_SKID; i++)
		last[i] = NO_BLOCK;
	for (uint32_t i = 0; i < draft->block_count; i++) {
		const struct map_block *block = &draft->blocks[i];

		if (block->flags & BLOCK_AFTER_CALL &&
		    block->to_exit < FWALK_MAX_SKID) {
			previous[i] = last[block->to_exit];
			last[block->to_exit] = i;
		}
	}
	for (unsigned int distance = FWALK_MAX_SKID; distance--;) {
		for (uint32_t i = last[distance]; i != NO_BLOCK;
		     i = previous[i])
			add_caller(draft, i);
	}
}
