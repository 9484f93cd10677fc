/* The system calls that read a clock. */
#include "lib/linux/syscall.h"

#define CLOCK_BOOTTIME 7 /* the last of the ordinary clocks */

/*
 * Every clock starts at zero and advances a nanosecond a step, so a task cannot
 * tell whether it is being interrupted.
 */
static int64_t put_time(struct task *task, uint64_t address, uint64_t unit)
{
	uint64_t time[2] = { task->steps / NANOSECONDS,
			     task->steps % NANOSECONDS / unit };

	return task_write(task, address, time, sizeof(time)) ? 0 : -EFAULT;
}

int64_t serve_clock_gettime(struct task *task, const uint64_t *argument)
{
	int clock = (int)argument[0];

	if (clock < 0 || clock > CLOCK_BOOTTIME)
		return -EINVAL;
	return put_time(task, argument[1], 1);
}

int64_t serve_gettimeofday(struct task *task, const uint64_t *argument)
{
	static const int32_t utc[2];
	uint64_t time = argument[0], zone = argument[1];

	if (zone && !task_write(task, zone, utc, sizeof(utc)))
		return -EFAULT;
	return time ? put_time(task, time, 1000) : 0;
}
