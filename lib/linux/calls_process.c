/* The system calls about a task itself, its one thread, and its machine. */
#include "lib/linux/syscall.h"

#define FUTEX_WAIT 0
#define FUTEX_WAKE 1
#define FUTEX_WAIT_BITSET 9
#define FUTEX_WAKE_BITSET 10
#define FUTEX_CMD_MASK (~0x180u) /* without the flags */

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
