/* The system calls about the machine that a task thinks it is on. */
#include "lib/linux/file.h"
#include "lib/linux/syscall.h"

#define GRND_ALL 7u /* NONBLOCK, RANDOM and INSECURE */

#define RLIMIT_STACK 3
#define RLIMIT_NOFILE 7
#define RLIMIT_COUNT 16
#define RLIM_INFINITY UINT64_MAX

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
	info.uptime = task_clock(task) / NANOSECONDS;
	info.totalram = task->memory.limit;
	info.freeram = task->memory.limit - task->memory.used;
	info.procs = 1;
	info.mem_unit = 1;
	return task_write(task, argument[0], &info, sizeof(info)) ? 0 : -EFAULT;
}

int64_t serve_getrandom(struct task *task, const uint64_t *argument)
{
	if ((uint32_t)argument[2] & ~GRND_ALL)
		return -EINVAL;
	return file_read_random(task, NULL, argument[0], argument[1]);
}

/* The release is that of the Linux whose signal frames and vDSO we follow. */
int64_t serve_uname(struct task *task, const uint64_t *argument)
{
	static const char names[6][65] = { "Linux", "framewalk", "6.12.0",
					   "#1",    CPU_NAME,	 "(none)" };

	return task_write(task, argument[0], names, sizeof(names)) ? 0 :
								     -EFAULT;
}

/* Every user and group is root's. Also getppid, since process 1 has no parent. */
int64_t serve_getuid(struct task *task, const uint64_t *argument)
{
	(void)task;
	(void)argument;
	return 0;
}

/* The limits are fixed, so a task may only set one to what it is. */
int64_t serve_prlimit64(struct task *task, const uint64_t *argument)
{
	uint32_t resource = (uint32_t)argument[1];
	uint64_t most = resource == RLIMIT_STACK ?
				TASK_STACK_HIGH - task->stack_low :
			resource == RLIMIT_NOFILE ? FILE_MAX_OPEN :
						    RLIM_INFINITY;
	uint64_t limit[2] = { most, most }, wanted[2] = { most, most };

	if ((uint32_t)argument[0] > TASK_PID)
		return -ESRCH;
	if (resource >= RLIMIT_COUNT)
		return -EINVAL;
	if (argument[2] &&
	    !task_read(task, argument[2], wanted, sizeof(wanted)))
		return -EFAULT;
	if (memcmp(wanted, limit, sizeof(limit)) != 0)
		return -EPERM;
	if (argument[3] && !task_write(task, argument[3], limit, sizeof(limit)))
		return -EFAULT;
	return 0;
}

int64_t serve_getrlimit(struct task *task, const uint64_t *argument)
{
	if (!argument[1])
		return -EFAULT;
	return serve_prlimit64(task,
			       (uint64_t[]){ 0, argument[0], 0, argument[1] });
}
