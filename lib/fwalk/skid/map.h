/*
 * The flow map answers "what may have run just before this instruction, and how
 * long ago?". It cuts the code into blocks: runs of instructions that are entered
 * only at the top, and left only at the bottom.
 *
 *	header | blocks | where each list starts | lists | page index | code
 *
 * A "function" here is a set of blocks that jumps join, tail calls aside. Its
 * "family" is itself and all that it reaches by direct tail calls, so a call to it
 * ends at a return of its family. The millicode that ends a function is just one
 * more member.
 *
 * A map may be stored in a table's file. So it holds no pointer and no unset byte,
 * and is in the target's byte order.
 */
#ifndef FWALK_MAP_H
#define FWALK_MAP_H

#include "table.h"

/* Raise it when a field, a flag or a list changes its meaning. */
#define MAP_VERSION 1

#define MAP_PAGE 32 /* bytes of code for each entry of the page index */
#define MAX_BLOCK_HALFWORDS 32
#define NO_BLOCK UINT32_MAX

/* A distance beyond any skid. */
#define FAR UINT8_MAX

enum block_flag {
	/* How control may arrive, besides by the block's list of jumps. */
	BLOCK_ENTRY = 0x0001, /* by a call */
	BLOCK_TAIL_CALLED = 0x0002, /* by a direct jump from another function */
	BLOCK_TAKEN = 0x0004, /* through a pointer */
	BLOCK_AFTER_CALL =
		0x0008, /* by a return: the block before is the call */
	BLOCK_WILD_TARGET = 0x0010, /* by one of its function's wild jumps */
	BLOCK_LANDING =
		0x0020, /* in a way that we cannot follow, as by longjmp */

	/* What its last instruction may do, besides a direct jump. */
	BLOCK_CALLS = 0x0040,
	BLOCK_RETURNS = 0x0080,
	BLOCK_POINTER_TAIL = 0x0100, /* a tail call through a pointer */
	BLOCK_WILD_JUMP = 0x0200, /* a jump to anywhere in its function */

	/* These hold for all the blocks of a function. */
	FUNCTION_INDIRECT = 0x0400, /* a call by pointer may come to it */
	FUNCTION_MOVES_SP =
		0x0800, /* it copies a register other than fp to sp */
	FUNCTION_SWITCHES = 0x1000, /* it may go on with another context's sp */
	FAMILY_POINTER_TAIL = 0x2000, /* a member has a BLOCK_POINTER_TAIL */
	FAMILY_SAVES = 0x4000, /* a member saves a context, as setjmp does */
	FAMILY_CUT =
		0x8000, /* its members, or where they return to, are not all known */
};

struct map_block {
	uint32_t start; /* in bytes from the start of the code */
	uint32_t starts; /* bit n: an instruction starts n halfwords further */
	uint32_t function; /* the number of its function's first list */
	uint32_t callee; /* of a direct call, or NO_BLOCK */
	/* The instruction at halfword `sp_at` overwrites sp, raising it this much. */
	int32_t sp_rise; /* 0 if no such thing is known */
	uint16_t flags;
	uint8_t sp_at;
	uint8_t halfwords;
	uint8_t length; /* in instructions */

	/* The fewest instructions before the block, since its function was... */
	uint8_t from_entry; /* ...entered, by a call, a tail call or a landing */
	uint8_t from_return; /* ...returned to */
	/* The fewest, from the block's top, up to and including... */
	uint8_t to_return; /* ...the return of its family */
	uint8_t to_exit; /* ...a return or a tail call */
	uint8_t to_leave; /* ...either of those, or a call */
	/* The fewest from a pointer's target to here, ending in a direct tail call. */
	uint8_t lead_in;
	uint8_t zero;
};

/*
 * A list holds numbers of blocks. List n has the blocks of the same function that
 * jump or fall to block n. The next list is the map's "pointer callers": the blocks
 * that a call by pointer may return to. Then each function has these:
 */
enum function_list {
	LIST_FAMILY, /* one block of each member */
	LIST_RETURNS,
	LIST_TAILS, /* pairs: a block, then the other function's that it jumps to */
	LIST_POINTER_TAILS,
	LIST_WILD_JUMPS,
	/* Where it may return to. Like the pointer callers, sorted by `to_exit`. */
	LIST_CALLERS,
	FUNCTION_LISTS
};

/* Offsets are in bytes from the start of the map. */
struct fwalk_flow_map {
	uint16_t version;
	/* The fewest instructions from a pointer's target to a tail call by pointer. */
	uint8_t relay;
	uint8_t has_zcm; /* as in struct fwalk_program */
	uint32_t size; /* a multiple of 8 */
	uint64_t code_start; /* as linked */
	uint32_t code_size;
	uint32_t block_count;
	uint32_t list_count;
	uint32_t lists; /* each list's offset, and one more for the end */
	uint32_t index; /* for each page, the last block that starts before it */
	uint32_t code; /* a copy, so that the policy reads only the task's stack */
	struct map_block block[]; /* by address; one more starts at UINT32_MAX */
};

struct map_list {
	const uint32_t *next;
	const uint32_t *end;
};

static inline const void *map_at(const struct fwalk_flow_map *map,
				 uint32_t offset)
{
	return (const char *)map + offset;
}

static inline bool block_has(const struct map_block *block, unsigned int flags)
{
	return STORED(block->flags) & flags;
}

static inline struct map_list map_list(const struct fwalk_flow_map *map,
				       size_t number)
{
	const uint32_t *lists = map_at(map, STORED(map->lists));

	return (struct map_list){ map_at(map, STORED(lists[number])),
				  map_at(map, STORED(lists[number + 1])) };
}

static inline struct map_list
map_function_list(const struct fwalk_flow_map *map,
		  const struct map_block *block, enum function_list which)
{
	return map_list(map, (size_t)STORED(block->function) + which);
}

/* Takes the first block off a list. Returns false if it is empty. */
static inline bool map_next(const struct fwalk_flow_map *map,
			    struct map_list *list,
			    const struct map_block **block)
{
	if (list->next == list->end)
		return false;
	*block = &map->block[STORED(*list->next)];
	list->next++;
	return true;
}

static inline size_t map_page_count(uint32_t code_size)
{
	return ((size_t)code_size + MAP_PAGE - 1) / MAP_PAGE;
}

/* The block that holds this byte of the code, or NULL. */
static inline const struct map_block *map_find(const struct fwalk_flow_map *map,
					       uint32_t offset)
{
	const uint32_t *index = map_at(map, STORED(map->index));
	const struct map_block *block =
		&map->block[STORED(index[offset / MAP_PAGE])];

	while (STORED(block[1].start) <= offset)
		block++;
	return offset - STORED(block->start) < 2u * block->halfwords ? block :
								       NULL;
}

/* The halfword of a block at which the instruction before `halfword` starts. */
static inline unsigned int block_previous(const struct map_block *block,
					  unsigned int halfword)
{
	do
		halfword--;
	while (!(STORED(block->starts) >> halfword & 1));
	return halfword;
}

/* Neither RV64I nor a freestanding program has a cheaper way. */
static inline unsigned int count_bits(uint32_t bits)
{
	unsigned int count = 0;

	for (; bits; bits &= bits - 1)
		count++;
	return count;
}

#endif
