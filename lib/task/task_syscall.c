/* The system calls, with Linux's meanings and error numbers. */
#include "lib/base/bytes.h"
#include "lib/log/log_writer.h"
#include "lib/task/task.h"

#define EBADF 9
#define EFAULT 14
#define EINVAL 22
#define ENOSYS 38

#define STDIN 0
#define STDOUT 1
#define STDERR 2
#define IOV_MAX 1024
#define CLOCK_BOOTTIME 7 /* the last of the ordinary clocks */

#define NANOSECONDS UINT64_C(1000000000)

/* Writing this many bytes is about as much work as a system call. */
#define BYTES_PER_WORK 64

struct iovec {
	uint64_t base;
	uint64_t length;
};

static int64_t serve_read(struct task *task, int fd, uint64_t address,
			  uint64_t size)
{
	if (fd != STDIN)
		return -EBADF;
	/* A host can so leave its own input alone until a task wants it. */
	if (!task->has_read) {
		task->has_read = true;
		log_begin("read");
		log_end();
		log_flush();
	}
	size = smaller(size, task->input.size);
	if (!task_write(task, address, task->input.bytes, size))
		return -EFAULT;
	task->input.bytes = (const uint8_t *)task->input.bytes + size;
	task->input.size -= size;
	return (int64_t)size;
}

static int64_t serve_write(struct task *task, int fd, uint64_t address,
			   uint64_t size)
{
	if (fd != STDOUT && fd != STDERR)
		return -EBADF;
	if (!task_may_access(task, address, size, MMU_READ))
		return -EFAULT;
	for (uint64_t done = 0, span; done < size; done += span) {
		span = task_span(address + done, size - done);
		log_begin("output");
		log_put_number("fd", (uint64_t)fd);
		log_put_bytes("data",
			      mmu_find(&task->space, address + done, MMU_READ),
			      span);
		log_end();
	}
	log_flush();
	task->syscall_work += size / BYTES_PER_WORK;
	return (int64_t)size;
}

static int64_t serve_writev(struct task *task, int fd, uint64_t address,
			    uint64_t count)
{
	int64_t total = 0;
	struct iovec part;

	if (fd != STDOUT && fd != STDERR)
		return -EBADF;
	if (count > IOV_MAX)
		return -EINVAL;
	if (!task_may_access(task, address, count * sizeof(part), MMU_READ))
		return -EFAULT;
	for (; count--; address += sizeof(part)) {
		int64_t written;

		task_read(task, address, &part, sizeof(part));
		written = serve_write(task, fd, part.base, part.length);
		if (written < 0)
			return total ? total : written;
		total += written;
	}
	return total;
}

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

static int64_t serve_gettimeofday(struct task *task, uint64_t time,
				  uint64_t zone)
{
	static const int32_t utc[2];

	if (zone && !task_write(task, zone, utc, sizeof(utc)))
		return -EFAULT;
	return time ? put_time(task, time, 1000) : 0;
}

static int64_t serve(struct task *task, const uint64_t *argument)
{
	int first = (int)argument[0];

	switch (context_take_syscall(&task->context)) {
	case SERVICE_READ:
		return serve_read(task, first, argument[1], argument[2]);
	case SERVICE_WRITE:
		return serve_write(task, first, argument[1], argument[2]);
	case SERVICE_WRITEV:
		return serve_writev(task, first, argument[1], argument[2]);
	case SERVICE_BRK:
		return (int64_t)task_brk(task, argument[0]);
	case SERVICE_CLOCK_GETTIME:
		if (first < 0 || first > CLOCK_BOOTTIME)
			return -EINVAL;
		return put_time(task, argument[1], 1);
	case SERVICE_GETTIMEOFDAY:
		return serve_gettimeofday(task, argument[0], argument[1]);
	case SERVICE_EXIT:
		task->state = TASK_EXITED;
		task->exit_status = first & 0xff;
		return 0;
	case SERVICE_UNKNOWN:
		break;
	}
	return -ENOSYS;
}

void task_syscall(struct task *task)
{
	uint64_t *argument = &task->context.regs.reg[CPU_ARGUMENT];

	argument[0] = (uint64_t)serve(task, argument);
	task->syscalls++;
	task->syscall_work++;
}
