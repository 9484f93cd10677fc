/* Reading and writing a task's memory, as far as the task itself could. */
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
