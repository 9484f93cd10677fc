/*
 * Works out how near each instruction is to its function's entry, and to a
 * return. Distances stop at FAR, which bounds the number of sweeps.
 */
#include "map.h"

static bool shorten(uint8_t *distance, unsigned int shorter)
{
	if (shorter >= *distance)
		return false;
	*distance = (uint8_t)shorter;
	return true;
}

/* `from` leads to `to` in no fewer than `steps` instructions. */
static bool relax(struct node *from, struct node *to, unsigned int steps)
{
	bool nearer = shorten(&to->from_entry, from->from_entry + steps);

	return shorten(&from->to_return, to->to_return + steps) || nearer;
}

static bool relax_link(struct fwalk_flow_map *map, struct node *node,
		       const struct link *link)
{
	switch (link->way) {
	case WAY_JUMP:
	case WAY_TAIL:
		return relax(&map->node[link->from / 2], node, 1);
	case WAY_CALL: /* and at the least a return */
		return !(node->head & HEAD_ENTRY) &&
		       relax(&map->node[link->from / 2], node, 2);
	case WAY_TAIL_TO:
		return link->other == MAP_NOWHERE &&
		       shorten(&map->node[link->from / 2].to_return, 2);
	case WAY_RETURN:
	case WAY_WILD_JUMP:
		return shorten(&map->node[link->from / 2].to_return, 1);
	case WAY_WILD_TARGET:
		return shorten(&node->from_entry, 1);
	default:
		return false;
	}
}

static bool relax_node(struct fwalk_flow_map *map, struct node *node)
{
	bool changed = false;

	if (node->head & HEAD_ENTRY)
		changed |= shorten(&node->from_entry, 0);
	if (node->head & HEAD_FALL)
		changed |= relax(node - (node->head & HEAD_FALL), node, 1);
	for (const struct link *link =
		     map_link(map, node->head >> HEAD_LINK_SHIFT);
	     link; link = map_link(map, link->next))
		changed |= relax_link(map, node, link);
	return changed;
}

void fwalk_map_measure(struct fwalk_flow_map *map)
{
	size_t count = map->code.size / 2;
	bool changed = true;

	/* One distance spreads best upward, and the other downward. */
	for (bool upward = true; changed; upward = !upward) {
		changed = false;
		for (size_t i = 0; i < count; i++) {
			struct node *node =
				&map->node[upward ? i : count - 1 - i];

			if (node->head)
				changed |= relax_node(map, node);
		}
	}
}
