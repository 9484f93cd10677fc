/*
 * Changing a task's list of mappings. Each change first cuts the mappings at both
 * ends of its range, so that it deals only with whole ones, and at last joins
 * neighbours that are alike.
 */
#include "lib/base/pool.h"
#include "lib/task/task.h"

#define mapping_each(one, task)                                     \
	for (struct mapping * (one) = (task)->memory.mappings; one; \
	     (one) = (one)->next)

static struct mapping *spare_mappings;

/* The link to the first mapping that ends above `address`. */
static struct mapping **link_to(struct task *task, uint64_t address)
{
	struct mapping **link = &task->memory.mappings;

	while (*link && (*link)->high <= address)
		link = &(*link)->next;
	return link;
}

const struct mapping *task_mapping_at(const struct task *task, uint64_t address)
{
	mapping_each(one, task)
		if (address < one->high)
			return address >= one->low ? one : NULL;
	return NULL;
}

bool task_mapping(const struct task *task, uint64_t address, uint64_t *low,
		  uint64_t *high)
{
	const struct mapping *mapping = task_mapping_at(task, address);

	if (mapping) {
		*low = mapping->low;
		*high = mapping->high;
	}
	return mapping;
}

bool task_is_mapped(const struct task *task, uint64_t low, uint64_t high)
{
	mapping_each(one, task)
		if (one->low <= low && low < one->high)
			low = one->high;
	return low >= high;
}

bool task_is_free(const struct task *task, uint64_t low, uint64_t high)
{
	mapping_each(one, task)
		if (one->low < high && low < one->high)
			return false;
	return mmu_is_for_tasks(low, high);
}

uint64_t task_find_room(const struct task *task, uint64_t size)
{
	uint64_t low = MMU_PAGE, found = 0;

	for (const struct mapping *one = task->memory.mappings;;
	     low = one->high, one = one->next) {
		uint64_t high =
			smaller(one ? one->low : MMU_LIMIT, TASK_MAP_HIGH);

		if (high >= low && high - low >= size &&
		    mmu_is_for_tasks(high - size, high))
			found = high - size;
		if (!one)
			return found;
	}
}

static bool has_room(struct task *task, size_t more)
{
	if (task->memory.mapping_count + more <= MEMORY_MAX_MAPPINGS)
		return true;
	task_note_limit(task, TASK_LIMIT_MAPPINGS);
	return false;
}

static void insert(struct task *task, struct mapping **link, struct mapping new)
{
	struct mapping *place = spare_mappings ?: pool_take(sizeof(*place));

	if (spare_mappings)
		spare_mappings = place->next;
	new.next = *link;
	*place = new;
	*link = place;
	task->memory.mapping_count++;
}

static void delete (struct task *task, struct mapping **link)
{
	struct mapping *old = *link;

	*link = old->next;
	old->next = spare_mappings;
	spare_mappings = old;
	task->memory.mapping_count--;
}

static bool cut(struct task *task, uint64_t address)
{
	struct mapping *below = *link_to(task, address), above;

	if (!below || below->low >= address)
		return true;
	if (!has_room(task, 1))
		return false;
	above = *below;
	above.offset += address - below->low;
	above.low = address;
	insert(task, &below->next, above);
	below->high = address;
	return true;
}

/* Cuts out a range that is about to change, and drops what is known of its code. */
static bool open_range(struct task *task, uint64_t low, uint64_t high)
{
	if (task->memory.watcher)
		task->memory.watcher->will_remap(task->memory.watcher);
	if (!cut(task, low) || !cut(task, high))
		return false;
	for (const struct mapping *one = *link_to(task, low);
	     one && one->low < high; one = one->next) {
		task->memory.files_changed |= one->node != NULL;
		if (one->access != (MMU_READ | MMU_EXECUTE))
			continue;
		task->view.code_version++;
		if (task->frame_cache)
			memset(task->frame_cache, 0,
			       sizeof(*task->frame_cache));
	}
	return true;
}

static bool continues(const struct mapping *one, const struct mapping *next)
{
	return next && next->low == one->high && next->access == one->access &&
	       next->node == one->node && next->origin == one->origin &&
	       (!one->node ||
		next->offset == one->offset + (one->high - one->low));
}

/* A file's code gets RAM at once, since steppers read it and plant breakpoints. */
static bool close_range(struct task *task, uint64_t low, uint64_t high)
{
	bool filled = true;

	for (const struct mapping *one = *link_to(task, low);
	     one && one->low < high; one = one->next) {
		if (!(one->access & MMU_EXECUTE) || task->memory.lender)
			continue;
		if (one->node)
			filled &= task_fill(task, one->low, one->high);
		task_note_code(task, one->low, one->high);
	}
	mapping_each(one, task) {
		while (continues(one, one->next)) {
			one->high = one->next->high;
			delete (task, &one->next);
		}
	}
	mmu_activate(&task->space);
	if (!filled)
		task_note_limit(task, TASK_LIMIT_MEMORY);
	return filled;
}

static struct mapping **clear_range(struct task *task, uint64_t low,
				    uint64_t high)
{
	struct mapping **link = link_to(task, low);

	task_empty(task, low, high);
	while (*link && (*link)->low < high)
		delete (task, link);
	return link;
}

bool task_map(struct task *task, struct mapping wanted)
{
	uint64_t low = wanted.low, high = wanted.high;

	if (low < MMU_PAGE || !mmu_is_for_tasks(low, high) ||
	    !open_range(task, low, high) || !has_room(task, 1))
		return false;
	insert(task, clear_range(task, low, high), wanted);
	task->memory.files_changed |= wanted.node != NULL;
	if (close_range(task, low, high))
		return true;
	task_unmap(task, low, high);
	return false;
}

bool task_unmap(struct task *task, uint64_t low, uint64_t high)
{
	if (!open_range(task, low, high))
		return false;
	clear_range(task, low, high);
	return close_range(task, low, high);
}

bool task_protect(struct task *task, uint64_t low, uint64_t high,
		  unsigned int access)
{
	if (!open_range(task, low, high))
		return false;
	for (struct mapping *one = *link_to(task, low); one && one->low < high;
	     one = one->next)
		one->access = access;
	mmu_each_page(at, &task->space, low, high) {
		task_show_page(task, at, mmu_page(&task->space, at), access);
		task->syscall_work++;
	}
	return close_range(task, low, high);
}

bool task_discard(struct task *task, uint64_t low, uint64_t high)
{
	if (!open_range(task, low, high))
		return false;
	task_empty(task, low, high);
	return close_range(task, low, high);
}

bool task_move(struct task *task, uint64_t low, uint64_t high, uint64_t to)
{
	unsigned int access = task_mapping_at(task, to)->access;

	if (!open_range(task, low, high))
		return false;
	task_empty(task, to, to + (high - low));
	mmu_each_page(at, &task->space, low, high) {
		task_show_page(task, to + (at - low),
			       mmu_page(&task->space, at), access);
		mmu_map(&task->space, at, NULL, 0);
		task->syscall_work++;
	}
	if (task->memory.watcher)
		task->memory.watcher->moved(task->memory.watcher, low, high,
					    to);
	clear_range(task, low, high);
	return close_range(task, to, to + (high - low));
}

void task_inherit_mappings(struct task *task, const struct task *origin)
{
	struct mapping **link = &task->memory.mappings;

	while (*link)
		delete (task, link);
	mapping_each(one, origin) {
		insert(task, link, *one);
		(*link)->origin = &origin->space;
		link = &(*link)->next;
	}
}

/* The heap gets its RAM at once, so that malloc() can fail when there is none. */
static bool grow_heap(struct task *task, uint64_t low, uint64_t high)
{
	struct mapping more = { low, high, .access = MMU_READ | MMU_WRITE };

	if (high - low > task_memory_left(task) ||
	    !task_is_free(task, low, high) || !task_map(task, more))
		return false;
	task_fill(task, low, high);
	mmu_activate(&task->space);
	return true;
}

uint64_t task_brk(struct task *task, uint64_t end)
{
	struct task_memory *memory = &task->memory;
	uint64_t old = round_up(memory->brk, MMU_PAGE);
	uint64_t new = round_up(end, MMU_PAGE);

	if (end < memory->heap_low || end > TASK_MAP_HIGH ||
	    (new > old && !grow_heap(task, old, new)) ||
	    (new < old && !task_unmap(task, new, old)))
		return memory->brk;
	memory->brk = end;
	return end;
}
