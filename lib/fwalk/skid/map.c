/* Builds the flow map from the ways that a survey reports. */
#include "map.h"

#define MAX_LINKS (UINT32_MAX >> HEAD_LINK_SHIFT)

/* Shared code is reported once for each user. Its lists are short. */
#define DUPLICATE_SEARCH 4

struct builder {
	struct survey survey;
	struct fwalk_flow_map *map;
	uint32_t link_count;
};

/* Puts a link before the list `next`, and returns the longer list. */
static uint32_t prepend(struct builder *builder, uint32_t next, enum way way,
			uint32_t from, uint32_t other)
{
	const struct link *old = map_link(builder->map, next);
	struct link *link;

	for (int i = 0; old && i < DUPLICATE_SEARCH; i++) {
		if (old->way == way && old->from == from && old->other == other)
			return next;
		old = map_link(builder->map, old->next);
	}
	link = space_result(&builder->survey.space, sizeof(*link));
	if (!link || builder->link_count == MAX_LINKS) {
		builder->survey.error = link ? FWALK_ERROR_TOO_LARGE :
					       FWALK_ERROR_NO_ROOM;
		return next;
	}
	*link = (struct link){ next, from, other, way };
	return builder->link_count++;
}

static void add_link(struct builder *builder, uint32_t at, enum way way,
		     uint32_t from, uint32_t other)
{
	uint32_t *head = &builder->map->node[at / 2].head;
	uint32_t list =
		prepend(builder, *head >> HEAD_LINK_SHIFT, way, from, other);

	*head = *head % (1u << HEAD_LINK_SHIFT) | list << HEAD_LINK_SHIFT;
}

/* A function may have many callers, so they have a list of their own. */
static void add_caller(struct builder *builder, uint32_t callee, uint32_t call,
		       uint32_t back)
{
	struct fwalk_flow_map *map = builder->map;
	uint32_t *list = &map->pointer_calls;

	if (callee != MAP_NOWHERE) {
		const struct link *callers;

		if (!map_find(map, callee, WAY_CALLERS))
			add_link(builder, callee, WAY_CALLERS, 0, 0);
		callers = map_find(map, callee, WAY_CALLERS);
		if (!callers)
			return;
		list = &map->links[callers - map->links].from;
	}
	*list = prepend(builder, *list, WAY_CALL, call, back);
}

static void observe(void *context, enum way way, uint64_t to_address,
		    uint64_t from_address, uint64_t other)
{
	struct builder *builder = context;
	struct fwalk_flow_map *map = builder->map;
	uint32_t at = map_place(map, to_address),
		 from = map_place(map, from_address);
	uint32_t function = map_place(map, builder->survey.function);
	uint32_t *head = &map->node[at / 2].head,
		 *owner = &map->node[from / 2].owner;

	*owner = *owner == MAP_NOWHERE || *owner == function ? function :
							       OWNER_SHARED;
	if (way == WAY_FALL)
		*head = (*head & ~HEAD_FALL) | (at - from) / 2;
	else if (way == WAY_TAKEN)
		*head |= HEAD_TAKEN;
	else
		add_link(builder, at, way, from,
			 way == WAY_SP ? (uint32_t)other :
					 map_place(map, other));
	if (way == WAY_CALL)
		add_caller(builder, map_place(map, other), from, at);
	if (way == WAY_TAIL_TO && other == NOWHERE)
		map->pointer_tails = prepend(builder, map->pointer_tails,
					     WAY_TAIL, from, at);
}

static void find_pointers(struct builder *builder,
			  const struct fwalk_region *data)
{
	uint64_t word;

	for (uint64_t at = data->address + -data->address % 8;
	     region_read(data, at, 8, &word); at += 8) {
		if (survey_covers(&builder->survey, word))
			builder->map->node[map_place(builder->map, word) / 2]
				.head |= HEAD_TAKEN;
	}
}

/* Queues a function that a call by pointer can come to. */
static void reach(struct builder *builder, uint32_t entry)
{
	struct survey *survey = &builder->survey;

	if (entry == MAP_NOWHERE ||
	    map_head(builder->map, entry) & HEAD_INDIRECT)
		return;
	builder->map->node[entry / 2].head |= HEAD_INDIRECT;
	survey->cells[entry / 2].pending = survey->queue;
	survey->queue = entry / 2 + 1;
}

static void list_pointer_returns(struct builder *builder)
{
	struct fwalk_flow_map *map = builder->map;
	struct survey *survey = &builder->survey;

	while (survey->queue) {
		uint32_t entry = 2 * (survey->queue - 1);

		survey->queue = survey->cells[entry / 2].pending;
		for (const struct link *link = map_first(map, entry); link;
		     link = map_link(map, link->next)) {
			if (link->way == WAY_TAIL_TO)
				reach(builder, link->other);
			else if (link->way == WAY_RETURN)
				map->pointer_returns =
					prepend(builder, map->pointer_returns,
						WAY_RETURN, link->from, entry);
		}
	}
}

static void mark_entries(struct builder *builder)
{
	struct fwalk_flow_map *map = builder->map;

	for (uint32_t i = 0; i < builder->survey.halfwords; i++) {
		unsigned int marks = builder->survey.cells[i].marks;

		if (!(marks & MARK_TRIED))
			continue;
		map->node[i].head |= HEAD_ENTRY;
		/* What nothing is seen to call, a pointer that we missed may. */
		if (!(marks & MARK_CALLED) && !map_find(map, 2 * i, WAY_TAIL))
			map->node[i].head |= HEAD_TAKEN;
		if (map->node[i].head & HEAD_TAKEN)
			reach(builder, 2 * i);
	}
}

enum fwalk_error fwalk_flow_map_build(const struct fwalk_flow_map **result,
				      const struct fwalk_program *program,
				      struct fwalk_arena *arena)
{
	struct builder builder;
	struct survey *survey = &builder.survey;
	enum fwalk_error error = fwalk_survey_open(survey, program, arena);
	struct fwalk_flow_map *map;

	*result = NULL;
	if (error)
		return error;
	map = space_result(&survey->space,
			   sizeof(*map) + (survey->halfwords + 1) *
						  sizeof(struct node));
	if (!map)
		return FWALK_ERROR_NO_ROOM;
	map->code = program->code;
	map->links = space_next(&survey->space);
	map->pointer_returns = map->pointer_tails = map->pointer_calls = 0;
	for (size_t i = 0; i <= survey->halfwords; i++)
		map->node[i] = (struct node){ 0, MAP_NOWHERE, FAR, FAR };
	builder.map = map;
	builder.link_count = 0;
	prepend(&builder, 0, WAY_FALL, 0, 0); /* link 0 stands for none */

	survey->observe = observe;
	survey->observer_context = &builder;
	fwalk_survey_run(survey, FWALK_CODE_AND_CFI);
	if (survey->error)
		return survey->error;
	find_pointers(&builder, &program->rodata);
	find_pointers(&builder, &program->data);
	mark_entries(&builder);
	list_pointer_returns(&builder);
	fwalk_map_measure(map);
	if (survey->error)
		return survey->error;
	space_keep(&survey->space);
	*result = map;
	return FWALK_OK;
}
