/*
 * Changing a task's address space while it runs.
 *
 * A task has one block of RAM for all that it may ask for. The heap uses the
 * block from its start upward, at the addresses after the program. Mappings use
 * it from its end downward, at the addresses below TASK_MAP_HIGH. So an address
 * says which page of RAM it gets, and no list of free pages is needed.
 */
#include "lib/base/bytes.h"
#include "lib/task/task.h"

/* A page of code that could not be written is about to change or go. */
static void forget_code(struct task *task, uint64_t address)
{
	const struct module *program = &task->program;

	task->view.code_version++;
	if (task->frame_cache && address + MMU_PAGE > program->code_low &&
	    address < program->code_high)
		memset(task->frame_cache, 0, sizeof(*task->frame_cache));
}

/* Shows `page` at `address`, or nothing if it is NULL. */
static bool set_page(struct task *task, uint64_t address, void *page,
		     unsigned int access)
{
	if (mmu_access(&task->space, address) == (MMU_READ | MMU_EXECUTE))
		forget_code(task, address);
	task->syscall_work++;
	return mmu_map(&task->space, address, page, access);
}

static uint64_t heap_bytes(const struct task *task)
{
	return round_up(task->heap.brk, MMU_PAGE) - task->heap.low;
}

uint64_t task_memory_left(const struct task *task)
{
	return task->heap.size - heap_bytes(task) - task->heap.mapped;
}

bool task_is_unmapped(const struct task *task, uint64_t address, uint64_t size)
{
	for (uint64_t done = 0; done < size; done += MMU_PAGE)
		if (mmu_page(&task->space, address + done))
			return false;
	return true;
}

uint64_t task_brk(struct task *task, uint64_t end)
{
	uint64_t low = task->heap.low, old_end = low + heap_bytes(task);

	if (end < low || end - low > task->heap.size - task->heap.mapped)
		return task->heap.brk;
	for (uint64_t page = old_end; page < end; page += MMU_PAGE) {
		uint8_t *memory = task->heap.memory + (page - low);

		if (!set_page(task, page, memset(memory, 0, MMU_PAGE),
			      MMU_READ | MMU_WRITE)) {
			end = task->heap.brk;
			old_end = page;
		}
	}
	for (uint64_t page = round_up(end, MMU_PAGE); page < old_end;
	     page += MMU_PAGE)
		set_page(task, page, NULL, 0);
	mmu_activate(&task->space);
	task->heap.brk = end;
	return end;
}

/* The lowest address that a mapping can have, as the heap is now. */
static uint64_t map_floor(const struct task *task)
{
	return TASK_MAP_HIGH - (task->heap.size - heap_bytes(task));
}

uint64_t task_find_room(const struct task *task, uint64_t size)
{
	uint64_t end = TASK_MAP_HIGH;

	for (uint64_t at = end; at > map_floor(task);) {
		at -= MMU_PAGE;
		if (mmu_page(&task->space, at))
			end = at;
		else if (end - at == size)
			return at;
	}
	return 0;
}

bool task_can_map(const struct task *task, uint64_t address, uint64_t size)
{
	return address >= map_floor(task) && address < TASK_MAP_HIGH &&
	       size <= TASK_MAP_HIGH - address;
}

void task_map(struct task *task, uint64_t address, uint64_t size,
	      unsigned int access)
{
	uint64_t depth = TASK_MAP_HIGH - address;
	uint8_t *memory = task->heap.memory + (task->heap.size - depth);

	memset(memory, 0, size);
	for (uint64_t done = 0; done < size; done += MMU_PAGE)
		set_page(task, address + done, memory + done, access);
	task->heap.mapped = larger(task->heap.mapped, depth);
	mmu_activate(&task->space);
}

/* The next page that may be mapped. It skips the two large gaps. */
static uint64_t next_page(const struct task *task, uint64_t address)
{
	address += MMU_PAGE;
	if (address >= TASK_GUARD_LOW)
		return larger(address, task->stack_low);
	if (address >= task->heap.brk)
		return larger(address, TASK_MAP_HIGH - task->heap.mapped);
	return address;
}

void task_unmap(struct task *task, uint64_t address, uint64_t size)
{
	uint64_t *mapped = &task->heap.mapped;

	for (uint64_t at = address; at < address + size;
	     at = next_page(task, at))
		if (mmu_page(&task->space, at))
			set_page(task, at, NULL, 0);
	while (*mapped && !mmu_page(&task->space, TASK_MAP_HIGH - *mapped))
		*mapped -= MMU_PAGE;
	mmu_activate(&task->space);
}

bool task_protect(struct task *task, uint64_t address, uint64_t size,
		  unsigned int access)
{
	for (uint64_t done = 0; done < size; done += MMU_PAGE)
		if (!mmu_page(&task->space, address + done))
			return false;
	for (uint64_t at = address; at < address + size; at += MMU_PAGE)
		set_page(task, at, mmu_page(&task->space, at), access);
	task_note_code(task, address, size);
	return true;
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

void task_note_code(struct task *task, uint64_t address, uint64_t size)
{
	/* A sequence may run on into the next page. */
	static uint8_t code[MMU_PAGE + STEP_MAX_SEQUENCE];

	for (uint64_t span;
	     size && mmu_find(&task->space, address, MMU_EXECUTE);
	     address += span, size -= span) {
		span = task_span(address, size);
		store_again(mmu_page(&task->space, address));
		if (task_read(task, address, code, span + STEP_MAX_SEQUENCE))
			step_scan(&task->aid, code, span + STEP_MAX_SEQUENCE,
				  address);
		else if (task_read(task, address, code, span))
			step_scan(&task->aid, code, span, address);
	}
	mmu_activate(&task->space);
}
