/* The system calls that start and end threads, and that ask about them. */
#include "lib/linux/syscall.h"

#define CLONE_VM 0x100u
#define CLONE_FS 0x200u
#define CLONE_FILES 0x400u
#define CLONE_SIGHAND 0x800u
#define CLONE_THREAD 0x10000u
#define CLONE_SYSVSEM 0x40000u
#define CLONE_SETTLS 0x80000u
#define CLONE_PARENT_SETTID 0x100000u
#define CLONE_CHILD_CLEARTID 0x200000u
#define CLONE_DETACHED 0x400000u
#define CLONE_CHILD_SETTID 0x1000000u

/* Anything that shares less than this is a new process. */
#define CLONE_NEEDED \
	(CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD)
#define CLONE_OPTIONAL                                        \
	(CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | \
	 CLONE_CHILD_CLEARTID | CLONE_DETACHED | CLONE_CHILD_SETTID)

int64_t serve_clone(struct task *task, const uint64_t *argument)
{
	uint64_t flags = argument[0], sp = argument[1], parent_id = argument[2];
	uint64_t tls = argument[3], child_id = argument[4];
	struct thread *child;

	if (((uint32_t)flags & ~CLONE_OPTIONAL) != CLONE_NEEDED)
		return -ENOSYS;
	child = thread_clone(task, sp ?: task->context.regs.reg[CPU_SP]);
	if (!child) {
		task_note_limit(task, TASK_LIMIT_THREADS);
		return -EAGAIN;
	}
	child->context.regs.reg[CPU_ARGUMENT] = 0;
	if (flags & CLONE_SETTLS)
		context_set_tls(&child->context, &child->units, tls);
	if (flags & CLONE_CHILD_CLEARTID)
		child->clear_id = child_id;
	/* As on Linux, a bad pointer here does not undo the thread. */
	if (flags & CLONE_PARENT_SETTID)
		task_write(task, parent_id, &child->id, sizeof(child->id));
	if (flags & CLONE_CHILD_SETTID)
		task_write(task, child_id, &child->id, sizeof(child->id));
	return child->id;
}

int64_t serve_s390x_clone(struct task *task, const uint64_t *argument)
{
	const uint64_t reordered[] = { argument[1], argument[0], argument[2],
				       argument[4], argument[3] };

	return serve_clone(task, reordered);
}

static void end_task(struct task *task)
{
	task->state = TASK_EXITED;
}

int64_t serve_exit_group(struct task *task, const uint64_t *argument)
{
	task->exit_status = (int)(argument[0] & 0xff);
	call_unobserved(task, end_task);
	return 0;
}

int64_t serve_exit(struct task *task, const uint64_t *argument)
{
	if (task->threads.living == 1)
		return serve_exit_group(task, argument);
	futex_release_thread(task);
	task->threads.living--;
	task->thread->state = THREAD_EXITED;
	return 0;
}

int64_t serve_getpid(struct task *task, const uint64_t *argument)
{
	(void)task;
	(void)argument;
	return TASK_PID;
}

int64_t serve_getpgid(struct task *task, const uint64_t *argument)
{
	(void)task;
	return (uint32_t)argument[0] <= TASK_PID ? TASK_PID : -ESRCH;
}

int64_t serve_gettid(struct task *task, const uint64_t *argument)
{
	(void)argument;
	return task->thread->id;
}

int64_t serve_set_tid_address(struct task *task, const uint64_t *argument)
{
	task->thread->clear_id = argument[0];
	return task->thread->id;
}

int64_t serve_sched_yield(struct task *task, const uint64_t *argument)
{
	(void)argument;
	task->threads.turn_end = task->steps;
	return 0;
}

/* There is one CPU. */
int64_t serve_sched_getaffinity(struct task *task, const uint64_t *argument)
{
	static const uint64_t cpus = 1;
	uint32_t size = (uint32_t)argument[1];
	int id = (int)argument[0];

	if (!size || size % sizeof(cpus))
		return -EINVAL;
	if (id && !thread_find(task, id))
		return -ESRCH;
	return task_write(task, argument[2], &cpus, sizeof(cpus)) ?
		       (int64_t)sizeof(cpus) :
		       -EFAULT;
}
