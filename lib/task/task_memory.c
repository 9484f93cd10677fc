/* Reaching into a task's memory, and growing its heap. */
#include "lib/base/bytes.h"
#include "lib/task/task.h"

bool task_may_access(const struct task *task, uint64_t address, uint64_t size,
		     unsigned int access)
{
	for (uint64_t span; size; address += span, size -= span) {
		if (!mmu_find(&task->space, address, access))
			return false;
		span = task_span(address, size);
	}
	return true;
}

bool task_read(const struct task *task, uint64_t address, void *buffer,
	       size_t size)
{
	const struct fwalk_memory *memory = &task->view.memory;

	return task_may_access(task, address, size, MMU_READ) &&
	       memory->read(memory->context, address, buffer, size);
}

bool task_write(struct task *task, uint64_t address, const void *bytes,
		size_t size)
{
	if (!task_may_access(task, address, size, MMU_WRITE))
		return false;
	for (size_t done = 0, span; done < size; done += span) {
		span = task_span(address + done, size - done);
		memcpy(mmu_find(&task->space, address + done, MMU_WRITE),
		       (const uint8_t *)bytes + done, span);
	}
	return true;
}

uint64_t task_brk(struct task *task, uint64_t end)
{
	uint64_t low = task->heap.low;

	if (end < low || end - low > task->heap.size)
		return task->heap.brk;
	/* Pages that were given back stay mapped, and are cleared for reuse. */
	for (uint64_t page = round_up(task->heap.brk, MMU_PAGE); page < end;
	     page += MMU_PAGE) {
		uint8_t *memory = task->heap.memory + (page - low);

		if (!mmu_map(&task->space, page, memset(memory, 0, MMU_PAGE),
			     MMU_READ | MMU_WRITE))
			return task->heap.brk;
	}
	mmu_activate(&task->space);
	task->heap.brk = end;
	return end;
}
