/* The RAM behind a task's mappings, and reading and writing it as the task could. */
#include "lib/base/pool.h"
#include "lib/linux/tree.h"
#include "lib/task/task.h"

/* A page may need page tables, and the end of the run some memory. */
#define POOL_KEPT (16 * MMU_PAGE)

uint64_t task_memory_left(const struct task *task)
{
	uint64_t pages = pool_pages_left();

	return smaller(task->memory.limit - task->memory.used,
		       pages - smaller(pages, POOL_KEPT));
}

/* The stack has its own RAM, in one piece. NULL for any other address. */
static uint8_t *stack_page(const struct task *task, uint64_t address)
{
	return address >= task->stack_low && address < TASK_STACK_HIGH ?
		       task->stack + (address - task->stack_low) :
		       NULL;
}

void task_read_untouched(const struct mapping *mapping, uint64_t address,
			 uint8_t *buffer, size_t size)
{
	uint64_t offset = mapping->offset + (address - mapping->low);
	const struct node *node = mapping->node;
	const uint8_t *page =
		mapping->origin ? mmu_page(mapping->origin, address) : NULL;
	size_t count = 0;

	if (page) {
		count = size;
		memcpy(buffer, page + address % MMU_PAGE, count);
	} else if (node && offset < node->size) {
		count = smaller(size, node->size - offset);
		memcpy(buffer, node->bytes + offset, count);
	}
	memset(buffer + count, 0, size - count);
}

void task_show_page(struct task *task, uint64_t address, void *page,
		    unsigned int access)
{
	mmu_map(&task->space, address, page,
		task->memory.watcher ? access & ~MMU_WRITE : access);
}

static bool fill_page(struct task *task, uint64_t address)
{
	const struct mapping *mapping = task_mapping_at(task, address);
	uint8_t *page = stack_page(task, address);

	if (task->memory.lender)
		return task->memory.lender->fill(task->memory.lender, address);
	if (!page) {
		if (task_memory_left(task) < MMU_PAGE)
			return false;
		page = pool_take_page();
		task->memory.used += MMU_PAGE;
	}
	task_read_untouched(mapping, address, page, MMU_PAGE);
	task_show_page(task, address, page, mapping->access);
	task->syscall_work++;
	return true;
}

bool task_fill(struct task *task, uint64_t low, uint64_t high)
{
	for (; low < high; low += MMU_PAGE)
		if (!mmu_page(&task->space, low) && !fill_page(task, low))
			return false;
	return true;
}

bool task_is_watched(const struct task *task, uint64_t address)
{
	return task->memory.watcher && mmu_page(&task->space, address) &&
	       !mmu_find(&task->space, address, MMU_WRITE) &&
	       task_may_access(task, address, 1, MMU_WRITE);
}

static void open_watched(struct task *task, uint64_t page)
{
	task->memory.watcher->will_write(task->memory.watcher, page);
	mmu_map(&task->space, page, mmu_page(&task->space, page),
		task_mapping_at(task, page)->access);
	mmu_activate(&task->space);
}

void *task_find(struct task *task, uint64_t address, unsigned int access)
{
	if (task_is_untouched(task, address)) {
		if (!fill_page(task, round_down(address, MMU_PAGE)))
			task_note_limit(task, TASK_LIMIT_MEMORY);
		mmu_activate(&task->space);
	}
	if (access & MMU_WRITE && task_is_watched(task, address))
		open_watched(task, round_down(address, MMU_PAGE));
	return mmu_find(&task->space, address, access);
}

/*
 * When s390x's MVC stores over code, QEMU 7.2 keeps its translations of all but
 * the first instruction. A plain store of each word makes it drop them.
 */
static void store_again(volatile uint64_t *page)
{
	for (size_t i = 0; i < MMU_PAGE / sizeof(*page); i++)
		page[i] = page[i];
}

void task_empty(struct task *task, uint64_t low, uint64_t high)
{
	if (task->memory.lender) {
		task->memory.lender->empty(task->memory.lender, low, high);
		return;
	}
	mmu_each_page(at, &task->space, low, high) {
		void *page = mmu_page(&task->space, at);

		if (mmu_find(&task->space, at, MMU_EXECUTE))
			store_again(page);
		mmu_map(&task->space, at, NULL, 0);
		task->syscall_work++;
		if (stack_page(task, at)) {
			memset(page, 0, MMU_PAGE);
		} else {
			pool_give_page(page);
			task->memory.used -= MMU_PAGE;
		}
	}
	if (task->memory.watcher)
		task->memory.watcher->emptied(task->memory.watcher, low, high);
}

bool task_is_untouched(const struct task *task, uint64_t address)
{
	return !mmu_page(&task->space, address) &&
	       task_may_access(task, address, 1, MMU_READ);
}

bool task_may_access(const struct task *task, uint64_t address, uint64_t size,
		     unsigned int access)
{
	for (uint64_t span; size; address += span, size -= span) {
		const struct mapping *mapping;

		span = task_span(address, size);
		if (span == size && mmu_find(&task->space, address, access))
			break;
		mapping = task_mapping_at(task, address);
		if (!mapping || (mapping->access & access) != access)
			return false;
		span = smaller(size, mapping->high - address);
	}
	return true;
}

static const struct task *task_of(const void *space)
{
	return (const void *)((const char *)space -
			      offsetof(struct task, space));
}

/* It changes nothing, so a walker's reads cannot use up the task's RAM. */
static bool read_space(void *space, uint64_t address, void *buffer, size_t size)
{
	for (uint8_t *to = buffer; size;) {
		const void *at = mmu_find(space, address, MMU_READ);
		size_t span = task_span(address, size);

		if (at)
			memcpy(to, at, span);
		else if (task_is_untouched(task_of(space), address))
			task_read_untouched(task_mapping_at(task_of(space),
							    address),
					    address, to, span);
		else
			return false;
		address += span;
		to += span;
		size -= span;
	}
	return true;
}

static bool allows(void *space, uint64_t address, unsigned int flag)
{
	unsigned int access = flag == PF_X ? MMU_EXECUTE : MMU_WRITE;

	return mmu_page(space, address) && !task_of(space)->memory.watcher ?
		       mmu_find(space, address, access) != NULL :
		       task_may_access(task_of(space), address, 1, access);
}

struct view task_view(struct task *task)
{
	struct view view = mmu_view(&task->space, &task->context.regs);

	view.allows = allows;
	view.memory.read = read_space;
	view.memory.low = task->stack_low;
	view.memory.high = TASK_STACK_HIGH;
	view.memory.window = task->stack;
	return view;
}

bool task_read(const struct task *task, uint64_t address, void *buffer,
	       size_t size)
{
	return task_may_access(task, address, size, MMU_READ) &&
	       read_space(task->view.memory.context, address, buffer, size);
}

bool task_write(struct task *task, uint64_t address, const void *bytes,
		size_t size)
{
	if (!task_may_access(task, address, size, MMU_WRITE))
		return false;
	for (size_t done = 0, span; done < size; done += span) {
		void *to = task_find(task, address + done, MMU_WRITE);

		if (!to)
			return false;
		span = task_span(address + done, size - done);
		memcpy(to, (const uint8_t *)bytes + done, span);
	}
	return true;
}

void task_note_code(struct task *task, uint64_t low, uint64_t high)
{
	/* A sequence may run on into the next page. */
	static _Alignas(8) uint8_t code[MMU_PAGE + STEP_MAX_SEQUENCE];

	mmu_each_page(page, &task->space, round_down(low, MMU_PAGE), high) {
		uint64_t at = larger(page, low),
			 span = task_span(at, high - at);

		if (!mmu_find(&task->space, at, MMU_EXECUTE))
			continue;
		store_again(mmu_page(&task->space, at));
		if (task_read(task, at, code, span + STEP_MAX_SEQUENCE))
			span += STEP_MAX_SEQUENCE;
		else
			task_read(task, at, code, span);
		step_scan(&task->aid, code, span, at);
	}
	mmu_activate(&task->space);
}
