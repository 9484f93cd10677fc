/* Cuts the instructions into blocks, and joins the blocks into functions. */
#include "draft.h"

#define MAX_INSN_HALFWORDS 3

/* Gives each instruction its block's number. A fall to a new block is noted. */
static void number_blocks(struct draft *draft)
{
	uint32_t first = 0, previous = NO_PLACE;

	for (uint32_t i = 0; i < draft->spot_count; i++) {
		struct spot *spot = &draft->spots[i];

		if (!spot->is_instruction)
			continue;
		if (spot->is_first || i - spot->fall != previous ||
		    draft->spots[previous].is_last ||
		    i - first > MAX_BLOCK_HALFWORDS - MAX_INSN_HALFWORDS) {
			first = i;
			draft->block_count++;
			if (spot->fall)
				draft_note(draft, WAY_JUMP, i - spot->fall, i);
		}
		spot->block = draft->block_count - 1;
		previous = i;
	}
}

static void fill_blocks(struct draft *draft)
{
	for (uint32_t i = 0; i < draft->block_count; i++)
		draft->blocks[i] =
			(struct map_block){ .function = i, .callee = NO_BLOCK };
	for (uint32_t i = 0; i < draft->spot_count; i++) {
		const struct spot *spot = &draft->spots[i];
		struct map_block *block;
		struct insn insn;

		if (spot->block == NO_BLOCK)
			continue;
		block = &draft->blocks[spot->block];
		if (!block->length++)
			block->start = 2 * i;
		draft_decode(draft, &insn, i);
		block->starts |= 1u << (i - block->start / 2);
		block->halfwords =
			(uint8_t)(i - block->start / 2 + insn.length / 2u);
		block->flags |= spot->flags;
	}
}

/*
 * Until the functions are numbered, a block's `function` is a lower block of the
 * same function, or itself if it is the first.
 */
static uint32_t first_of(struct map_block *blocks, uint32_t block)
{
	while (blocks[block].function != block) {
		blocks[block].function =
			blocks[blocks[block].function].function;
		block = blocks[block].function;
	}
	return block;
}

static void join(struct map_block *blocks, uint32_t a, uint32_t b)
{
	a = first_of(blocks, a);
	b = first_of(blocks, b);
	blocks[a > b ? a : b].function = a > b ? b : a;
}

/*
 * Shared code may be seen to call a different function for each of its users. That
 * is a call by pointer.
 */
static void set_callee(struct draft *draft, const struct note *note)
{
	struct spot *spot = &draft->spots[note->from];
	struct map_block *call = &draft->blocks[spot->block];
	uint32_t callee = note->other == NO_PLACE ?
				  NO_BLOCK :
				  draft->spots[note->other].block;

	if (!spot->has_callee) {
		spot->has_callee = true;
		call->callee = callee;
	} else if (call->callee != callee) {
		if (callee != NO_BLOCK)
			draft->blocks[callee].flags |= BLOCK_TAKEN;
		if (call->callee != NO_BLOCK)
			draft->blocks[call->callee].flags |= BLOCK_TAKEN;
		call->callee = NO_BLOCK;
	}
}

/* Adding a register to sp raises it by an amount that may depend on the path. */
static void set_sp_rise(const struct draft *draft, struct map_block *block,
			const struct note *note)
{
	struct insn insn;

	draft_decode(draft, &insn, note->from);
	if (insn.op != OP_LOAD && (insn.a == ISA_SP || insn.b == ISA_SP))
		return;
	/* Frames of different sizes may share an epilogue. */
	if (block->sp_rise && block->sp_rise != (int32_t)note->other)
		block->sp_at = MAX_BLOCK_HALFWORDS;
	if (block->sp_at != MAX_BLOCK_HALFWORDS)
		block->sp_at = (uint8_t)(note->from - block->start / 2);
	block->sp_rise = (int32_t)note->other;
	/* So it is an epilogue, whatever register it finds the frame by. */
	if (draft->spots[note->from].flags & FUNCTION_SWITCHES)
		block->flags &= (uint16_t)~FUNCTION_SWITCHES;
}

static void apply_note(struct draft *draft, const struct note *note)
{
	uint32_t from = draft->spots[note->from].block;

	if (note->way == WAY_SP)
		set_sp_rise(draft, &draft->blocks[from], note);
	else if (note->way == WAY_CALL)
		set_callee(draft, note);
	else if (note->way == WAY_JUMP)
		join(draft->blocks, from, draft->spots[note->other].block);
}

static bool follows_call(const struct map_block *block)
{
	return block[-1].flags & BLOCK_CALLS &&
	       block[-1].start + 2u * block[-1].halfwords == block->start;
}

/* A block that no jump leads to is part of the function before it. */
static void join_by_address(struct draft *draft)
{
	struct map_block *blocks = draft->blocks;

	for (uint32_t i = 1; i < draft->block_count; i++) {
		const struct spot *spot = &draft->spots[blocks[i].start / 2];
		unsigned int flags = blocks[i].flags;

		if (flags & BLOCK_AFTER_CALL && !follows_call(&blocks[i]))
			blocks[i].flags =
				(uint16_t)((flags ^ BLOCK_AFTER_CALL) |
					   BLOCK_LANDING);
		if (flags & BLOCK_AFTER_CALL ||
		    !(flags & BLOCK_ENTRY || spot->is_target || spot->fall))
			join(blocks, i - 1, i);
	}
}

static void number_functions(struct draft *draft)
{
	draft->list_count = draft->block_count + 1;
	for (uint32_t i = 0; i < draft->block_count; i++) {
		struct map_block *block = &draft->blocks[i];

		if (block->function != i) {
			block->function =
				draft->blocks[block->function].function;
			continue;
		}
		block->function = draft->list_count;
		draft->list_count += FUNCTION_LISTS;
		draft->first_blocks[draft->function_count++] = i;
	}
}

void fwalk_draft_blocks(struct draft *draft)
{
	number_blocks(draft);
	draft->blocks =
		draft_take(draft, draft->block_count, sizeof(*draft->blocks));
	draft->first_blocks = draft_take(draft, draft->block_count,
					 sizeof(*draft->first_blocks));
	if (draft->lacks_room)
		return;
	fill_blocks(draft);
	for (size_t i = 0; i < draft->note_count; i++)
		apply_note(draft, &draft->notes[i]);
	join_by_address(draft);
	number_functions(draft);
}
