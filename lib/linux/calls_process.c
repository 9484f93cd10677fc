/* The system calls about a task itself, its one thread, and its machine. */
#include "lib/linux/random.h"
#include "lib/linux/syscall.h"

#define GRND_ALL 7u /* NONBLOCK, RANDOM and INSECURE */

struct sysinfo {
	uint64_t uptime, loads[3];
	uint64_t totalram, freeram, sharedram, bufferram, totalswap, freeswap;
	uint16_t procs;
	uint64_t totalhigh, freehigh;
	uint32_t mem_unit;
};

/* glibc's qsort asks how much memory there is, and ignores a failure. */
int64_t serve_sysinfo(struct task *task, const uint64_t *argument)
{
	struct sysinfo info;

	memset(&info, 0, sizeof(info));
	info.uptime = task->steps / NANOSECONDS;
	info.totalram = task->heap.size;
	info.freeram = task_memory_left(task);
	info.procs = 1;
	info.mem_unit = 1;
	return task_write(task, argument[0], &info, sizeof(info)) ? 0 : -EFAULT;
}

int64_t serve_getrandom(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[0], size = argument[1];

	if ((uint32_t)argument[2] & ~GRND_ALL)
		return -EINVAL;
	if (!task_may_access(task, address, size, MMU_WRITE))
		return -EFAULT;
	for (uint64_t done = 0, span; done < size; done += span) {
		span = task_span(address + done, size - done);
		random_fill(&task->random,
			    mmu_find(&task->space, address + done, MMU_WRITE),
			    span);
		task->syscall_work++;
	}
	return (int64_t)size;
}
