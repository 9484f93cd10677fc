/*
 * Checks a stored flow map. The table's checksum has caught damage. The checks here
 * cover all that the search takes on trust, so that no bytes at all can lead it
 * outside the map or its scratch space.
 */
#include "map.h"

/* The parts follow one another, and the map is for the table's code. */
static bool header_is_sound(const struct fwalk_flow_map *map, size_t size,
			    const struct fwalk_table *table)
{
	uint64_t blocks = STORED(map->block_count);
	uint64_t lists = STORED(map->lists), index = STORED(map->index);
	uint64_t code = STORED(map->code);
	uint64_t list_count = STORED(map->list_count);
	uint32_t code_size = STORED(map->code_size);

	return STORED(map->size) == size &&
	       map->code_start == table->code_start &&
	       map->code_size == table->code_size && map->relay && blocks &&
	       list_count > blocks &&
	       lists == sizeof(*map) + (blocks + 1) * sizeof(map->block[0]) &&
	       index >= lists + (list_count + 1) * sizeof(uint32_t) &&
	       index % sizeof(uint32_t) == 0 &&
	       code == index + map_page_count(code_size) * sizeof(uint32_t) &&
	       code + code_size <= size;
}

static bool block_is_sound(const struct fwalk_flow_map *map,
			   const struct map_block *block)
{
	uint64_t starts = STORED(block->starts);
	uint32_t callee = STORED(block->callee);

	return STORED(block->start) < STORED(block[1].start) &&
	       block->halfwords <= MAX_BLOCK_HALFWORDS && starts & 1 &&
	       starts >> block->halfwords == 0 &&
	       block->length == count_bits((uint32_t)starts) &&
	       block->to_return >= block->length &&
	       block->to_leave >= block->length && block->lead_in &&
	       (uint64_t)STORED(block->function) + FUNCTION_LISTS <=
		       STORED(map->list_count) &&
	       (callee == NO_BLOCK || callee < STORED(map->block_count));
}

static bool blocks_are_sound(const struct fwalk_flow_map *map)
{
	uint32_t count = STORED(map->block_count);

	for (uint32_t i = 0; i < count; i++) {
		if (!block_is_sound(map, &map->block[i]))
			return false;
	}
	return map->block[count].start == UINT32_MAX &&
	       !block_has(&map->block[0], BLOCK_AFTER_CALL);
}

/* The lists divide up their space. They and the index hold numbers of blocks. */
static bool lists_are_sound(const struct fwalk_flow_map *map)
{
	const uint32_t *offsets = map_at(map, STORED(map->lists));
	const uint32_t *end = offsets + STORED(map->list_count) + 1;
	uint32_t at = (uint32_t)((const char *)end - (const char *)map);

	for (const uint32_t *offset = offsets; offset < end; offset++) {
		if (STORED(*offset) < at || STORED(*offset) % sizeof(uint32_t))
			return false;
		at = STORED(*offset);
	}
	for (const uint32_t *number = end;
	     number != map_at(map, STORED(map->code)); number++) {
		if (STORED(*number) >= STORED(map->block_count))
			return false;
	}
	return at == STORED(map->index);
}

enum fwalk_error fwalk_flow_map_load(const struct fwalk_flow_map **result,
				     const struct fwalk_table *table)
{
	uint64_t offset = STORED(table->part[TABLE_PART_SKID].offset);
	size_t size = STORED(table->part[TABLE_PART_SKID].size);
	const struct fwalk_flow_map *map;

	*result = NULL;
	if (!size)
		return FWALK_ERROR_NO_FLOW_MAP;
	if (offset % 8 || size < sizeof(*map) ||
	    offset + size > STORED(table->size))
		return FWALK_ERROR_BAD_TABLE;
	map = table_part(table, TABLE_PART_SKID, &size);
	if (STORED(map->version) != MAP_VERSION)
		return FWALK_ERROR_OTHER_VERSION;
	if (!header_is_sound(map, size, table) || !blocks_are_sound(map) ||
	    !lists_are_sound(map))
		return FWALK_ERROR_BAD_TABLE;
	*result = map;
	return FWALK_OK;
}
