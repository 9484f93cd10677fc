/* Builds a flow map: makes a draft, and writes it out in the stored form. */
#include "draft.h"

static void write_blocks(struct fwalk_flow_map *map, const struct draft *draft)
{
	for (uint32_t i = 0; i <= draft->block_count; i++) {
		struct map_block block = { .start = UINT32_MAX };

		if (i < draft->block_count)
			block = draft->blocks[i];
		block.start = STORED(block.start);
		block.starts = STORED(block.starts);
		block.function = STORED(block.function);
		block.callee = STORED(block.callee);
		block.sp_rise = STORED(block.sp_rise);
		block.flags = STORED(block.flags);
		map->block[i] = block;
	}
}

/* The lists follow their offsets, which are at `at`. */
static void write_lists(char *map, const struct draft *draft, uint32_t at)
{
	uint32_t *offsets = (uint32_t *)(map + at);

	at += (draft->list_count + 1) * (uint32_t)sizeof(*offsets);
	for (uint32_t i = 0; i < draft->list_count; i++) {
		offsets[i] = STORED(at);
		for (const struct item *item = draft->lists[i]; item;
		     item = item->next, at += sizeof(item->block))
			*(uint32_t *)(map + at) = STORED(item->block);
	}
	offsets[draft->list_count] = STORED(at);
}

static void write_index(uint32_t *index, const struct draft *draft,
			size_t page_count)
{
	uint32_t block = 0;

	for (size_t page = 0; page < page_count; page++) {
		while (block + 1 < draft->block_count &&
		       draft->blocks[block + 1].start <= page * MAP_PAGE)
			block++;
		index[page] = STORED(block);
	}
}

static enum fwalk_error write_map(const struct fwalk_flow_map **result,
				  const struct draft *draft)
{
	uint32_t code_size = 2 * draft->spot_count;
	size_t lists = sizeof(**result) +
		       (draft->block_count + 1) * sizeof(struct map_block);
	size_t index = lists + (draft->list_count + 1 + draft->item_count) *
				       sizeof(uint32_t);
	size_t code = index + map_page_count(code_size) * sizeof(uint32_t);
	size_t size = (code + code_size + 7) / 8 * 8;
	const char *bytes = draft->program->code.bytes;
	struct fwalk_flow_map *map;

	if (size > UINT32_MAX)
		return FWALK_ERROR_TOO_LARGE;
	map = space_result(draft->space, size);
	if (!map)
		return FWALK_ERROR_NO_ROOM;
	map->version = STORED((uint16_t)MAP_VERSION);
	map->relay = draft->relay;
	map->has_zcm = draft->program->has_zcm;
	map->size = STORED((uint32_t)size);
	map->code_start = STORED(draft->program->code.address);
	map->code_size = STORED(code_size);
	map->block_count = STORED(draft->block_count);
	map->list_count = STORED(draft->list_count);
	map->lists = STORED((uint32_t)lists);
	map->index = STORED((uint32_t)index);
	map->code = STORED((uint32_t)code);
	write_blocks(map, draft);
	write_lists((char *)map, draft, (uint32_t)lists);
	write_index((uint32_t *)((char *)map + index), draft,
		    map_page_count(code_size));
	for (size_t i = 0; i < size - code; i++)
		((char *)map)[code + i] = i < code_size ? bytes[i] : 0;
	space_keep(draft->space);
	*result = map;
	return FWALK_OK;
}

enum fwalk_error fwalk_flow_map_build(const struct fwalk_flow_map **map,
				      const struct fwalk_program *program,
				      struct fwalk_arena *arena)
{
	struct space empty = space_open(arena);
	struct survey survey;
	struct draft draft;
	enum fwalk_error error =
		fwalk_survey_open(&survey, program, arena, ROW_SHAPES);

	*map = NULL;
	if (error)
		return error;
	draft.program = program;
	draft.space = &survey.space;
	draft.lacks_room = false;
	draft.note_count = draft.item_count = 0;
	draft.block_count = draft.function_count = 0;
	fwalk_draft_spots(&draft, &survey);
	if (survey.error)
		return survey.error;

	survey.space.high = empty.high; /* frees the survey */
	if (!draft.lacks_room)
		fwalk_draft_blocks(&draft);
	if (!draft.lacks_room)
		fwalk_draft_ways(&draft);
	if (!draft.lacks_room)
		fwalk_draft_distances(&draft);
	if (!draft.lacks_room)
		fwalk_draft_callers(&draft);
	survey.space.low = empty.low; /* frees the spots and the notes */
	return draft.lacks_room ? FWALK_ERROR_NO_ROOM : write_map(map, &draft);
}

enum fwalk_error fwalk_table_add_flow_map(const struct fwalk_table *table,
					  const struct fwalk_program *program,
					  struct fwalk_arena *arena)
{
	size_t used = arena->used;
	const struct fwalk_flow_map *map;
	enum fwalk_error error;

	if ((const char *)arena->base + used !=
	    table_at(table, STORED(table->size)))
		return FWALK_ERROR_BAD_TABLE;
	if (STORED(table->code_start) != program->code.address ||
	    STORED(table->code_size) / 2 != program->code.size / 2)
		return FWALK_ERROR_OTHER_CODE;
	error = fwalk_flow_map_build(&map, program, arena);
	if (error || fwalk_table_attach(table, TABLE_PART_SKID, arena))
		return error;
	arena->used = used;
	return FWALK_ERROR_TOO_LARGE;
}
