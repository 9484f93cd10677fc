#include "machine/recording/events.h"

#include "base/phrase.h"

/* Both are well beyond what the firmware allows. */
#define MAX_DEPTH (1u << 20)
#define MAX_STACK_SIZE (64u << 20)

void events_init(struct events *events, const struct isa *isa)
{
	events->snapshot.isa = isa;
	events->room = 1;
	events->callers_end = (uint64_t *)resize(NULL, 1, sizeof(uint64_t)) + 1;
}

void events_free(struct events *events)
{
	space_free(&events->snapshot.space);
	free(events->snapshot.modules.item);
	free(events->files.item);
	free(events->callers_end - events->room);
}

static const char *read_step(struct events *events, struct cursor *cursor,
			     unsigned int tag)
{
	struct snapshot *snapshot = &events->snapshot;
	uint64_t *entry = events->callers_end - events->depth - 1;

	*entry = snapshot->regs.pc += cursor_change(cursor);
	if (cursor->failed)
		return NULL;
	if (!snapshot->space.stack || snapshot->modules.count < 2)
		return "a step comes before its task is described";
	events->is_judged = tag != EVENT_UNJUDGED_STEP;
	events->step.position = events->is_judged ? tag - EVENT_STEP : 0;
	snapshot->step = events->step.number = events->next_step++;
	events->truth = (struct truth_chain){ entry, events->depth + 1,
					      &events->census };
	events->take_step(events);
	events->walk_count = 0;
	return NULL;
}

static const char *read_return(struct events *events, uint64_t count)
{
	if (count > events->depth)
		return "more calls return than were made";
	for (; count; count--)
		events->census.tally[census_hash(
			*(events->callers_end - events->depth--))]--;
	return NULL;
}

static const char *read_call(struct events *events, uint64_t address)
{
	if (events->depth == MAX_DEPTH)
		return "its calls are too deep";
	if (events->depth + 1 == events->room) {
		size_t room = events->room;
		uint64_t *all = resize(events->callers_end - room, 2 * room,
				       sizeof(*all));

		memcpy(all + room, all, room * sizeof(*all));
		events->room = 2 * room;
		events->callers_end = all + events->room;
	}
	*(events->callers_end - ++events->depth) = address;
	events->census.tally[census_hash(address)]++;
	return NULL;
}

static const char *read_write(struct events *events, struct cursor *cursor)
{
	struct cursor bytes;

	events->address += cursor_change(cursor);
	bytes = cursor_bytes(cursor);
	return space_write(&events->snapshot.space, events->address, bytes.at,
			   cursor_left(&bytes)) ?
		       NULL :
		       "a write lies outside the task's memory";
}

static bool read_range(struct cursor *cursor, uint64_t *low, uint64_t *high)
{
	*low = cursor_number(cursor);
	*high = cursor_number(cursor);
	return *low <= *high && (*low | *high) % EVENT_PAGE == 0;
}

/* NULL for EVENT_NO_FILE, or for one that has not come. */
static const struct snapshot_file *file_of(const struct events *events,
					   uint64_t number)
{
	number -= EVENT_PROGRAM_FILE;
	return number < events->files.count ? events->files.item[number] : NULL;
}

static const char *read_mapping(struct events *events, struct cursor *cursor)
{
	struct space *space = &events->snapshot.space;
	struct space_mapping *mapping = array_add(&space->mappings);
	bool is_sound = read_range(cursor, &mapping->low, &mapping->high);
	const struct snapshot_file *file;
	uint64_t number;

	mapping->readable = cursor_number(cursor);
	number = cursor_number(cursor);
	mapping->offset = cursor_number(cursor);
	file = file_of(events, number);
	mapping->file = file ? &file->bytes : NULL;
	if (!is_sound ||
	    (space->mappings.count > 1 && mapping->low < mapping[-1].high))
		return "its mappings are out of order";
	return file || number == EVENT_NO_FILE ? NULL :
						 "a mapping's file is missing";
}

static const char *read_pages(struct space *space, struct cursor *cursor,
			      unsigned int tag)
{
	uint64_t low, high;

	if (!read_range(cursor, &low, &high))
		return "a range is not whole pages";
	if (tag == EVENT_EMPTY)
		space_empty(space, low, high);
	else
		space_move(space, low, high, cursor_number(cursor));
	return NULL;
}

static void read_modules(struct events *events, struct cursor *cursor)
{
	struct fwalk_target *bounds = &events->snapshot.bounds;

	events->snapshot.modules.count = 0;
	events->step.layout = cursor_number(cursor);
	bounds->text_low = cursor_number(cursor);
	bounds->text_high = cursor_number(cursor);
	bounds->outermost_low = cursor_number(cursor);
	bounds->outermost_high = cursor_number(cursor);
}

static const char *read_module(struct events *events, struct cursor *cursor)
{
	struct snapshot_module *module = array_add(&events->snapshot.modules);

	events->snapshot.module_version++;
	module->file = file_of(events, cursor_number(cursor));
	module->bias = cursor_number(cursor);
	module->start = cursor_number(cursor);
	module->end = cursor_number(cursor);
	return module->file ? NULL : "a module's file is missing";
}

static const char *read_start(struct snapshot *snapshot, struct cursor *cursor)
{
	struct space *space = &snapshot->space;
	uint64_t low, high;

	if (space->stack || !read_range(cursor, &low, &high) || low == high ||
	    high - low > MAX_STACK_SIZE)
		return "its stack cannot be a task's";
	space->stack = zeroed(high - low, 1);
	space->stack_low = low;
	space->stack_high = high;
	snapshot->bounds.vdso_low = cursor_number(cursor);
	snapshot->bounds.vdso_high = cursor_number(cursor);
	snapshot->bounds.address_limit = cursor_number(cursor);
	snapshot->bounds.vlenb = cursor_number(cursor);
	return NULL;
}

static void read_failure(struct walk *walk, struct cursor *cursor)
{
	struct cursor cause;

	walk->verdict = VERDICT_CRASHED;
	walk->failure.hung = cursor_number(cursor);
	walk->failure.pc = cursor_number(cursor);
	walk->failure.address = cursor_number(cursor);
	cause = cursor_bytes(cursor);
	if (cursor_left(&cause))
		walk->failure.cause = phrase(
			"%.*s", (int)smaller(cursor_left(&cause), EVENT_PAGE),
			(const char *)cause.at);
}

static const char *read_walk(struct events *events, struct cursor *cursor,
			     unsigned int tag)
{
	struct walk *walk = &events->walks[events->walk_count];
	uint64_t stop, count;

	if (events->walk_count == WALKER_MAX)
		return "a step has too many walks";
	*walk = (struct walk){ .chain.entry =
				       events->entries[events->walk_count++] };
	if (tag == EVENT_WALK_CRASHED) {
		read_failure(walk, cursor);
		return NULL;
	}
	stop = cursor_number(cursor);
	count = tag == EVENT_WALK ? cursor_number(cursor) : 0;
	if (stop >= FWALK_STOP_COUNT || count > LOG_MAX_STACK)
		return "a walk is impossible";
	walk->stop = (enum fwalk_stop)stop;
	walk->verdict = tag == EVENT_WALK ? VERDICT_WRONG : VERDICT_EXACT;
	while (walk->chain.count < count)
		walk->chain.entry[walk->chain.count++] = cursor_number(cursor);
	return NULL;
}

static const char *read_event(struct events *events, struct cursor *cursor)
{
	struct snapshot *snapshot = &events->snapshot;
	unsigned int tag = *cursor->at++;

	switch (tag) {
	case EVENT_REGISTER ... EVENT_REGISTER + FWALK_REGISTERS - 1:
		snapshot->regs.reg[tag - EVENT_REGISTER] +=
			cursor_change(cursor);
		return NULL;
	case EVENT_STEP ... EVENT_STEP + POSITION_COUNT - 1:
	case EVENT_UNJUDGED_STEP:
		return read_step(events, cursor, tag);
	case EVENT_SKIP:
		events->next_step += cursor_number(cursor);
		return NULL;
	case EVENT_RETURN:
		return read_return(events, cursor_number(cursor));
	case EVENT_CALL:
		return read_call(events,
				 snapshot->regs.pc + cursor_change(cursor));
	case EVENT_WRITE:
		return read_write(events, cursor);
	case EVENT_FLAGS:
		snapshot->regs.flags = cursor_number(cursor);
		return NULL;
	case EVENT_HOME:
		events->step.home = cursor_number(cursor);
		return NULL;
	case EVENT_THREAD:
		snapshot->thread = cursor_number(cursor);
		events->step.thread = (int)snapshot->thread;
		snapshot->stack_low = cursor_number(cursor);
		snapshot->stack_high = cursor_number(cursor);
		return NULL;
	case EVENT_MAPPINGS:
		snapshot->space.mappings.count = 0;
		return NULL;
	case EVENT_MAPPING:
		return read_mapping(events, cursor);
	case EVENT_EMPTY:
	case EVENT_MOVE:
		return read_pages(&snapshot->space, cursor, tag);
	case EVENT_MODULES:
		read_modules(events, cursor);
		return NULL;
	case EVENT_MODULE:
		return read_module(events, cursor);
	case EVENT_START:
		return read_start(snapshot, cursor);
	case EVENT_WALK_EXACT ... EVENT_WALK_CRASHED:
		return read_walk(events, cursor, tag);
	default:
		return "an event is of an unknown kind";
	}
}

const char *events_read(struct events *events, struct cursor cursor)
{
	const char *problem = NULL;

	while (!problem && cursor_left(&cursor))
		problem = read_event(events, &cursor);
	return cursor.failed ? "an event is cut short" : problem;
}
