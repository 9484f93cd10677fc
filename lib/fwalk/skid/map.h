/*
 * The flow map answers "what may have run just before this instruction?". Each
 * halfword of the code has a node, with flags and a list of links.
 */
#ifndef FWALK_MAP_H
#define FWALK_MAP_H

#include "table/survey.h"

/* Places in the code are byte offsets from its start. */
#define MAP_NOWHERE UINT32_MAX

#define HEAD_FALL 0x03u /* halfwords back to an instruction that falls in */
#define HEAD_ENTRY 0x04u /* a function starts here */
#define HEAD_TAKEN 0x08u /* a pointer may lead here */
#define HEAD_INDIRECT 0x10u /* or to a function that tail-calls this one */
#define HEAD_LINK_SHIFT 5

/* See enum way for what `from` and `other` mean. */
struct link {
	uint32_t next; /* link 0 ends a list */
	uint32_t from;
	uint32_t other;
	uint32_t way;
};

#define OWNER_SHARED (MAP_NOWHERE - 1)
#define FAR UINT8_MAX

struct node {
	uint32_t head; /* flags, and above them the first link */
	uint32_t owner; /* its function's entry; MAP_NOWHERE, or OWNER_SHARED */
	/* Lower bounds, in instructions. FAR is beyond any skid. */
	uint8_t from_entry;
	uint8_t to_return; /* the return included */
};

struct fwalk_flow_map {
	struct fwalk_region code;
	struct link *links;
	uint32_t pointer_returns; /* of every HEAD_INDIRECT function */
	uint32_t pointer_tails; /* WAY_TAIL links for tail calls by pointer */
	uint32_t pointer_calls; /* WAY_CALL links for calls by pointer */
	struct node node[];
};

static inline const struct link *map_link(const struct fwalk_flow_map *map,
					  uint32_t number)
{
	return number ? &map->links[number] : NULL;
}

static inline uint32_t map_head(const struct fwalk_flow_map *map, uint32_t at)
{
	return map->node[at / 2].head;
}

static inline const struct link *map_first(const struct fwalk_flow_map *map,
					   uint32_t at)
{
	return map_link(map, map_head(map, at) >> HEAD_LINK_SHIFT);
}

static inline const struct link *map_find(const struct fwalk_flow_map *map,
					  uint32_t at, enum way way)
{
	const struct link *link = map_first(map, at);

	while (link && link->way != way)
		link = map_link(map, link->next);
	return link;
}

/* distances.c */
void fwalk_map_measure(struct fwalk_flow_map *map);

/* The end of the code counts as a place, since a last call returns there. */
static inline uint32_t map_place(const struct fwalk_flow_map *map,
				 uint64_t address)
{
	uint64_t offset = address - map->code.address;

	return offset <= map->code.size && offset % 2 == 0 ? (uint32_t)offset :
							     MAP_NOWHERE;
}

#endif
