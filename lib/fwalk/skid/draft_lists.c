/* Makes the lists of a flow map, and the flags that follow from them. */
#include "draft.h"

#define MAX_FAMILY 32

/* Shared code is reported once for each user. Its lists are short. */
#define DUPLICATE_SEARCH 8

#define FUNCTION_FLAGS                                               \
	(FUNCTION_INDIRECT | FUNCTION_MOVES_SP | FUNCTION_SWITCHES | \
	 FAMILY_POINTER_TAIL | FAMILY_SAVES | FAMILY_CUT)

/* A function's flags are gathered in its first block. */
static uint32_t first_block(const struct draft *draft, uint32_t block)
{
	return draft->first_blocks[draft_function(draft, block)];
}

static uint16_t *function_flags(const struct draft *draft, uint32_t block)
{
	return &draft->blocks[first_block(draft, block)].flags;
}

static void add_jump(struct draft *draft, uint32_t from, uint32_t to)
{
	const struct item *item = draft->lists[to];

	for (int i = 0; item && i < DUPLICATE_SEARCH; i++, item = item->next) {
		if (item->block == from)
			return;
	}
	draft_prepend(draft, &draft->lists[to], from);
}

static void add_tail(struct draft *draft, uint32_t from, uint32_t to)
{
	struct item **list = draft_list(draft, from, LIST_TAILS);
	const struct item *pair = *list;

	for (int i = 0; pair && i < DUPLICATE_SEARCH; i++) {
		if (pair->block == from && pair->next->block == to)
			return;
		pair = pair->next->next;
	}
	draft->blocks[to].flags |= BLOCK_TAIL_CALLED;
	draft_prepend(draft, list, to);
	draft_prepend(draft, list, from);
}

static void list_jumps(struct draft *draft)
{
	for (size_t i = 0; i < draft->note_count && !draft->lacks_room; i++) {
		const struct note *note = &draft->notes[i];
		uint32_t from = draft->spots[note->from].block, to;

		if (note->way != WAY_JUMP && note->way != WAY_TAIL)
			continue;
		to = draft->spots[note->other].block;
		if (draft->blocks[from].function == draft->blocks[to].function)
			add_jump(draft, from, to);
		else
			add_tail(draft, from, to);
	}
}

static void list_exits(struct draft *draft, uint32_t block)
{
	unsigned int flags = draft->blocks[block].flags;
	uint16_t *gathered = function_flags(draft, block);

	if (flags & BLOCK_RETURNS)
		draft_prepend(draft, draft_list(draft, block, LIST_RETURNS),
			      block);
	if (flags & BLOCK_POINTER_TAIL)
		draft_prepend(draft,
			      draft_list(draft, block, LIST_POINTER_TAILS),
			      block);
	if (flags & BLOCK_WILD_JUMP)
		draft_prepend(draft, draft_list(draft, block, LIST_WILD_JUMPS),
			      block);
	*gathered |= flags & FUNCTION_FLAGS;
	/* Without the save, the move is that of an alloca or the like. */
	if (*gathered & FAMILY_SAVES && *gathered & FUNCTION_MOVES_SP)
		*gathered |= FUNCTION_SWITCHES;
}

/* Adds to `members` the first block of each. Returns 0 if there are too many. */
static unsigned int gather_family(const struct draft *draft, uint32_t *members)
{
	unsigned int count = 1;

	for (unsigned int i = 0; i < count; i++) {
		for (const struct item *pair =
			     *draft_list(draft, members[i], LIST_TAILS);
		     pair; pair = pair->next->next) {
			uint32_t callee = first_block(draft, pair->next->block);
			unsigned int at = 0;

			while (at < count && members[at] != callee)
				at++;
			if (at == MAX_FAMILY)
				return 0;
			members[at] = callee;
			count += at == count;
		}
	}
	return count;
}

/* A family that is too large is treated as one that pointers lead through. */
static void list_family(struct draft *draft, uint32_t first)
{
	uint16_t *flags = &draft->blocks[first].flags;
	uint32_t members[MAX_FAMILY];
	uint16_t doubt = *flags & FAMILY_CUT;
	unsigned int count;

	members[0] = first;
	count = gather_family(draft, members);
	if (!count) {
		*flags |= FAMILY_CUT | FAMILY_POINTER_TAIL | FUNCTION_INDIRECT;
		count = 1;
	}
	while (count--) {
		uint32_t member = members[count];

		draft_prepend(draft, draft_list(draft, first, LIST_FAMILY),
			      member);
		if (*draft_list(draft, member, LIST_POINTER_TAILS))
			*flags |= FAMILY_POINTER_TAIL;
		*flags |= draft->blocks[member].flags & FAMILY_SAVES;
		draft->blocks[member].flags |= doubt;
	}
}

static void find_taken_entries(struct draft *draft)
{
	struct map_block *blocks = draft->blocks;
	bool *is_called = draft_take(draft, draft->block_count, sizeof(bool));

	if (!is_called)
		return;
	for (uint32_t i = 0; i < draft->block_count; i++)
		is_called[i] = blocks[i].flags & BLOCK_TAIL_CALLED ||
			       draft->lists[i];
	for (uint32_t i = 0; i < draft->block_count; i++) {
		if (blocks[i].callee != NO_BLOCK)
			is_called[blocks[i].callee] = true;
	}
	for (uint32_t i = 0; i < draft->block_count; i++) {
		/* What nothing is seen to call, a pointer that we missed may. */
		if (!(blocks[i].flags & BLOCK_ENTRY))
			blocks[i].flags &= (uint16_t)~BLOCK_TAKEN;
		else if (!is_called[i])
			blocks[i].flags |= BLOCK_TAKEN;
		if (blocks[i].flags & BLOCK_TAKEN)
			*function_flags(draft, i) |= FUNCTION_INDIRECT;
	}
}

/* What a pointer leads to, so do that function's tail calls. */
static void spread_indirect(struct draft *draft)
{
	uint32_t *pending =
		draft_take(draft, draft->function_count, sizeof(*pending));
	uint32_t count = 0;

	for (uint32_t i = 0; pending && i < draft->function_count; i++) {
		if (draft->blocks[draft->first_blocks[i]].flags &
		    FUNCTION_INDIRECT)
			pending[count++] = draft->first_blocks[i];
	}
	while (count) {
		for (const struct item *pair =
			     *draft_list(draft, pending[--count], LIST_TAILS);
		     pair; pair = pair->next->next) {
			uint32_t callee = first_block(draft, pair->next->block);

			if (draft->blocks[callee].flags & FUNCTION_INDIRECT)
				continue;
			draft->blocks[callee].flags |= FUNCTION_INDIRECT;
			pending[count++] = callee;
		}
	}
}

/*
 * A landing follows a call to the likes of setjmp. Code that nothing leads to, such
 * as an exception's handler, is one too.
 */
static bool is_landing(const struct draft *draft, uint32_t number)
{
	const struct map_block *block = &draft->blocks[number];

	if (block->flags & FUNCTION_SWITCHES)
		return true;
	if (block->flags & BLOCK_AFTER_CALL)
		return block[-1].callee != NO_BLOCK &&
		       *function_flags(draft, block[-1].callee) & FAMILY_SAVES;
	return !draft->lists[number] &&
	       !(block->flags &
		 (BLOCK_ENTRY | BLOCK_TAIL_CALLED | BLOCK_WILD_TARGET));
}

static void finish_flags(struct draft *draft, uint32_t number)
{
	struct map_block *block = &draft->blocks[number];

	block->flags |= *function_flags(draft, number) & FUNCTION_FLAGS;
	if (!*draft_list(draft, number, LIST_WILD_JUMPS))
		block->flags &= (uint16_t)~BLOCK_WILD_TARGET;
	if (is_landing(draft, number))
		block->flags |= BLOCK_LANDING;
}

void fwalk_draft_ways(struct draft *draft)
{
	draft->lists =
		draft_take(draft, draft->list_count, sizeof(struct item *));
	if (!draft->lists)
		return;
	for (uint32_t i = 0; i < draft->list_count; i++)
		draft->lists[i] = NULL;
	list_jumps(draft);
	if (draft->lacks_room)
		return;
	for (uint32_t i = 0; i < draft->block_count; i++)
		list_exits(draft, i);
	for (uint32_t i = 0; i < draft->function_count; i++)
		list_family(draft, draft->first_blocks[i]);
	find_taken_entries(draft);
	spread_indirect(draft);
	for (uint32_t i = 0; i < draft->block_count; i++)
		finish_flags(draft, i);
}
