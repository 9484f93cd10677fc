/* The system calls about a task itself, its one thread, and its machine. */
#include "lib/linux/random.h"
#include "lib/linux/syscall.h"

#define FUTEX_WAIT 0
#define FUTEX_WAKE 1
#define FUTEX_WAIT_BITSET 9
#define FUTEX_WAKE_BITSET 10
#define FUTEX_CMD_MASK (~0x180u) /* without the flags */

#define GRND_ALL 7u /* NONBLOCK, RANDOM and INSECURE */

struct sysinfo {
	uint64_t uptime, loads[3];
	uint64_t totalram, freeram, sharedram, bufferram, totalswap, freeswap;
	uint16_t procs;
	uint64_t totalhigh, freehigh;
	uint32_t mem_unit;
};

static void end_task(struct task *task)
{
	task->state = TASK_EXITED;
}

int64_t serve_exit(struct task *task, const uint64_t *argument)
{
	task->exit_status = (int)(argument[0] & 0xff);
	call_unobserved(task, end_task);
	return 0;
}

int64_t serve_getpid(struct task *task, const uint64_t *argument)
{
	(void)task;
	(void)argument;
	return TASK_PID;
}

/* With one thread, no waiter can be woken, and no wait could be ended. */
int64_t serve_futex(struct task *task, const uint64_t *argument)
{
	uint32_t operation = (uint32_t)argument[1] & FUTEX_CMD_MASK;
	bool wakes = operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET;
	uint32_t value;

	if (!wakes && operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
		return -ENOSYS;
	if (argument[0] % sizeof(value))
		return -EINVAL;
	if (wakes)
		return 0;
	if (!task_read(task, argument[0], &value, sizeof(value)))
		return -EFAULT;
	return value == (uint32_t)argument[2] ? -ENOSYS : -EAGAIN;
}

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
