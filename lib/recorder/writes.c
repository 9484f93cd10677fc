#include "lib/recorder/writes.h"

#include "lib/base/pool.h"
#include "lib/fwalk/fwalk_effect.h"

#define MAX_OPEN 256
#define WORDS (MMU_PAGE / sizeof(uint64_t))
#define LONGEST_INSTRUCTION 6

/* This many comparisons of a page cost about as much as opening it again. */
#define IDLE_LIMIT 16

struct open_page {
	uint64_t address;
	const uint64_t *words;
	uint64_t *copy; /* what the recording has */
	unsigned int idle; /* comparisons since it last differed */
};

struct writes {
	struct memory_watcher
		watcher; /* first, so that each leads to the other */
	struct task *task;
	struct mappings *mappings;
	struct events *events;
	uint64_t address; /* of the last EVENT_WRITE */
	struct open_page open[MAX_OPEN];
	size_t open_count;

	/* At the last recorded step, and what its instruction was to do. */
	uint64_t steps, entries;
	struct fwalk_effect effect;
};

/* Records the words from `first` to `end` that differ. Returns whether any did. */
static bool compare(struct writes *writes, struct open_page *page, size_t first,
		    size_t end)
{
	const uint64_t *words = page->words;
	uint64_t *copy = page->copy;
	bool differs = false;

	for (size_t i = first; i < end; i++) {
		if (words[i] == copy[i])
			continue;
		for (first = i; i < end && words[i] != copy[i]; i++)
			copy[i] = words[i];
		mappings_record(writes->mappings);
		events_begin(writes->events, EVENT_WRITE);
		events_put_change(writes->events, &writes->address,
				  page->address + first * sizeof(*words));
		events_put_bytes(writes->events, copy + first,
				 (i - first) * sizeof(*words));
		differs = true;
	}
	return differs;
}

static void protect(struct task *task, uint64_t address)
{
	mmu_map(&task->space, address, mmu_page(&task->space, address),
		task_mapping_at(task, address)->access & ~MMU_WRITE);
}

/* Compares all open pages, and closes those that have been idle so long. */
static void compare_all(struct writes *writes, unsigned int idle_limit)
{
	size_t count = writes->open_count;

	for (size_t i = count; i--;) {
		struct open_page *page = &writes->open[i], closed;

		page->idle = compare(writes, page, 0, WORDS) ? 0 :
							       page->idle + 1;
		if (page->idle < idle_limit)
			continue;
		protect(writes->task, page->address);
		closed = *page;
		*page = writes->open[--writes->open_count];
		writes->open[writes->open_count] = closed;
	}
	if (writes->open_count < count)
		mmu_activate(&writes->task->space);
}

static void will_write(struct memory_watcher *watcher, uint64_t address)
{
	struct writes *writes = (struct writes *)watcher;
	struct open_page *page;

	if (writes->open_count == MAX_OPEN)
		compare_all(writes, 0);
	page = &writes->open[writes->open_count++];
	page->address = address;
	page->words = mmu_page(&writes->task->space, address);
	page->idle = 0;
	for (size_t i = 0; i < WORDS; i++)
		page->copy[i] = page->words[i];
}

static void will_remap(struct memory_watcher *watcher)
{
	struct writes *writes = (struct writes *)watcher;

	compare_all(writes, 0);
	writes->mappings->changed = true;
}

static void emptied(struct memory_watcher *watcher, uint64_t low, uint64_t high)
{
	EVENTS_ADD(((struct writes *)watcher)->events, EVENT_EMPTY, low, high);
}

static void moved(struct memory_watcher *watcher, uint64_t low, uint64_t high,
		  uint64_t to)
{
	EVENTS_ADD(((struct writes *)watcher)->events, EVENT_MOVE, low, high,
		   to);
}

struct writes *writes_open(struct mappings *mappings)
{
	struct writes *writes = pool_take_zeroed(sizeof(*writes));
	struct task *task = writes->task = mappings->task;
	struct open_page *page = writes->open;

	writes->watcher = (struct memory_watcher){ will_write, will_remap,
						   emptied, moved };
	writes->mappings = mappings;
	writes->events = mappings->events;
	for (size_t i = 0; i < MAX_OPEN; i++)
		writes->open[i].copy = pool_take(MMU_PAGE);

	mmu_each_page(at, &task->space, 0, MMU_LIMIT) {
		page->address = at;
		page->words = mmu_page(&task->space, at);
		task_read_untouched(task_mapping_at(task, at), at,
				    (uint8_t *)page->copy, MMU_PAGE);
		compare(writes, page, 0, WORDS);
		protect(task, at);
	}
	task->memory.watcher = &writes->watcher;
	mmu_activate(&task->space);
	return writes;
}

static void compare_stored(struct writes *writes, uint64_t low, uint64_t high)
{
	for (size_t i = 0; i < writes->open_count; i++) {
		struct open_page *page = &writes->open[i];
		uint64_t first = larger(low, page->address);
		uint64_t end = smaller(high, page->address + MMU_PAGE);

		if (first >= end)
			continue;
		compare(writes, page, (first - page->address) / 8,
			(end - page->address + 7) / 8);
		page->idle = 0;
	}
}

static void predict(struct fwalk_effect *effect, const struct view *view)
{
	uint8_t bytes[LONGEST_INSTRUCTION];
	struct fwalk_region code = { view->regs->pc, bytes, sizeof(bytes) };

	effect->access = FWALK_EFFECT_UNKNOWN;
	if (view->memory.read(view->memory.context, code.address, bytes,
			      code.size))
		fwalk_effect_predict(effect, &code, view->regs);
	/* The decoder takes Zcmp's push for another store. */
	if (view->has_zcmp && effect->access == FWALK_EFFECT_STORE)
		effect->access = FWALK_EFFECT_UNKNOWN;
}

void writes_record(struct writes *writes)
{
	const struct fwalk_effect *effect = &writes->effect;
	const struct task *task = writes->task;

	if (task->steps - writes->steps > 1 ||
	    task->entries != writes->entries ||
	    effect->access == FWALK_EFFECT_UNKNOWN)
		compare_all(writes, IDLE_LIMIT);
	else if (effect->access == FWALK_EFFECT_STORE)
		compare_stored(writes, effect->address,
			       effect->address +
				       (uint64_t)effect->count * effect->size);
	mappings_record(writes->mappings);
	writes->steps = task->steps;
	writes->entries = task->entries;
	predict(&writes->effect, &task->view);
}
