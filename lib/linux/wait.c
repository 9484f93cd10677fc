#include "lib/linux/wait.h"

#include "lib/base/bytes.h"

#define SA_RESTART 0x10000000u

int64_t wait_read_time(struct task *task, uint64_t address, uint64_t unit)
{
	uint64_t time[2];

	if (!task_read(task, address, time, sizeof(time)))
		return -EFAULT;
	if ((int64_t)time[0] < 0 || time[1] >= NANOSECONDS / unit)
		return -EINVAL;
	if (time[0] >= WAIT_END_OF_TIME / NANOSECONDS)
		return WAIT_END_OF_TIME;
	return (int64_t)(time[0] * NANOSECONDS + time[1] * unit);
}

int64_t wait_write_time(struct task *task, uint64_t address, uint64_t unit,
			uint64_t time)
{
	uint64_t parts[2] = { time / NANOSECONDS, time % NANOSECONDS / unit };

	return task_write(task, address, parts, sizeof(parts)) ? 0 : -EFAULT;
}

void wait_limit(struct task *task, uint64_t time, bool absolute)
{
	struct thread_call *call = &task->thread->call;

	if (!absolute)
		time += task_clock(task);
	if (!call->has_waited && time < WAIT_END_OF_TIME)
		call->deadline = time;
}

int64_t wait_read_limit(struct task *task, uint64_t address, bool absolute)
{
	int64_t time;

	if (!address || task->thread->call.has_waited)
		return 0;
	time = wait_read_time(task, address, 1);
	if (time < 0)
		return time;
	wait_limit(task, (uint64_t)time, absolute);
	return 0;
}

void wait_limit_milliseconds(struct task *task, uint64_t argument)
{
	if ((int)argument >= 0)
		wait_limit(task, (uint32_t)argument * (NANOSECONDS / 1000),
			   false);
}

int64_t wait_with_mask(struct task *task, uint64_t address, uint64_t size)
{
	struct thread_signals *own = &task->thread->signals;
	uint64_t set;

	if (!address || own->mask_is_borrowed)
		return 0;
	if (size != sizeof(set))
		return -EINVAL;
	if (!task_read(task, address, &set, sizeof(set)))
		return -EFAULT;
	own->mask_is_borrowed = true;
	own->usual_mask = own->blocked;
	own->blocked = set & ~SIGNAL_UNSTOPPABLE;
	return 0;
}

int64_t wait_for(struct task *task, uint64_t key, int64_t timed_out)
{
	struct thread_call *call = &task->thread->call;

	if (signal_next(task, task->thread))
		return -EINTR;
	if (call->deadline <= task_clock(task))
		return timed_out;
	call->key = key;
	return CALL_WAITS;
}

int64_t wait_or_restart(struct task *task, uint64_t key)
{
	int number = signal_next(task, task->thread);

	if (number && task->signals.action[number].flags & SA_RESTART &&
	    task->thread->call.deadline == THREAD_NEVER)
		return CALL_RESTARTS;
	return wait_for(task, key, -ETIMEDOUT);
}
