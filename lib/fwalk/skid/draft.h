/*
 * A flow map in the making. Its blocks and lists lie in scratch space, in this
 * machine's byte order. fwalk_flow_map_build() runs the stages below in turn.
 */
#ifndef FWALK_DRAFT_H
#define FWALK_DRAFT_H

#include "map.h"
#include "table/survey.h"

/* What is known of one halfword of the code. */
struct spot {
	uint32_t block; /* the one that holds it, once there are blocks */
	uint16_t flags; /* the BLOCK_ flags of the instruction that starts here */
	uint8_t fall; /* halfwords back to an instruction that falls in, or 0 */
	bool is_instruction : 1;
	bool is_first : 1; /* it must begin a block */
	bool is_last : 1; /* it must end one */
	bool is_target : 1; /* of a direct jump */
	bool has_callee : 1; /* its block's `callee` has been set */
	bool goes_on : 1; /* we know of a way that control may take from it */
};

/* One of a survey's reports that needs more than a flag. Places are halfwords. */
struct note {
	uint32_t way; /* WAY_JUMP, WAY_TAIL, WAY_CALL or WAY_SP */
	uint32_t from;
	uint32_t other; /* the target, or NO_PLACE; for WAY_SP, the rise */
};

#define NO_PLACE UINT32_MAX

struct item {
	struct item *next;
	uint32_t block;
};

struct draft {
	const struct fwalk_program *program;
	const struct survey *survey; /* until the spots are made */
	struct space *space;
	bool lacks_room;

	/* These lie where the map will, so they are gone once it is written. */
	struct spot *spots;
	uint32_t spot_count;
	struct note *notes;
	size_t note_count;

	struct map_block *blocks;
	uint32_t block_count;
	uint32_t *first_blocks; /* of each function */
	uint32_t function_count;
	struct item **lists; /* numbered as in the map */
	uint32_t list_count;
	size_t item_count;
	uint8_t relay;
};

/* Scratch space for an array, or NULL. */
static inline void *draft_take(struct draft *draft, size_t count, size_t size)
{
	void *array = space_scratch(draft->space, count * size);

	draft->lacks_room |= !array;
	return array;
}

static inline void draft_note(struct draft *draft, enum way way, uint32_t from,
			      uint32_t other)
{
	if (space_result(draft->space, sizeof(struct note)))
		draft->notes[draft->note_count++] =
			(struct note){ way, from, other };
	else
		draft->lacks_room = true;
}

static inline void draft_decode(const struct draft *draft, struct insn *insn,
				uint32_t place)
{
	fwalk_decode_in(insn, draft->program,
			draft->program->code.address + 2 * (uint64_t)place);
}

static inline void draft_prepend(struct draft *draft, struct item **list,
				 uint32_t block)
{
	struct item *item = draft_take(draft, 1, sizeof(*item));

	if (!item)
		return;
	*item = (struct item){ *list, block };
	*list = item;
	draft->item_count++;
}

/* A list of the function that holds `block`. */
static inline struct item **draft_list(const struct draft *draft,
				       uint32_t block, enum function_list which)
{
	return &draft->lists[draft->blocks[block].function + which];
}

/* Functions are numbered from 0, in the order of their lists. */
static inline uint32_t draft_function(const struct draft *draft, uint32_t block)
{
	return (draft->blocks[block].function - draft->block_count - 1) /
	       FUNCTION_LISTS;
}

/* draft_spots.c: runs the survey, and fills in the spots and the notes. */
void fwalk_draft_spots(struct draft *draft, struct survey *survey);

/* draft_blocks.c: makes the blocks, and joins them into functions. */
void fwalk_draft_blocks(struct draft *draft);

/* draft_lists.c: lists the ways between blocks, and the families. */
void fwalk_draft_ways(struct draft *draft);

/* draft_distances.c */
void fwalk_draft_distances(struct draft *draft);

/* draft_callers.c: these lists are sorted by a distance, so they come last. */
void fwalk_draft_callers(struct draft *draft);

#endif
