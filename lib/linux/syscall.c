/* The system calls, with Linux's meanings and error numbers. */
#include "lib/base/bytes.h"
#include "lib/log/log_writer.h"
#include "lib/task/call.h"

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

/* A page of a task's output, on its way to the log. */
static struct {
	int fd;
	size_t size;
	_Alignas(8) uint8_t bytes[MMU_PAGE];
} console;

/* A host can so leave its own input alone until a task wants it. */
static void announce_read(struct task *task)
{
	log_begin("read");
	log_put_task(task->number);
	log_end();
	log_flush();
}

static int64_t serve_read(struct task *task, const uint64_t *argument)
{
	uint64_t size = smaller(argument[2], task->input.size);

	if ((int)argument[0] != STDIN)
		return -EBADF;
	if (!task->has_read) {
		task->has_read = true;
		call_unobserved(task, announce_read);
	}
	if (!task_write(task, argument[1], task->input.bytes, size))
		return -EFAULT;
	task->input.bytes = (const uint8_t *)task->input.bytes + size;
	task->input.size -= size;
	return (int64_t)size;
}

static void empty_console(struct task *task)
{
	log_begin("output");
	log_put_task(task->number);
	log_put_number("fd", (uint64_t)console.fd);
	log_put_bytes("data", console.bytes, console.size);
	log_end();
	log_flush();
}

static int64_t write_console(struct task *task, int fd, uint64_t address,
			     uint64_t size)
{
	if (fd != STDOUT && fd != STDERR)
		return -EBADF;
	if (!task_may_access(task, address, size, MMU_READ))
		return -EFAULT;
	console.fd = fd;
	for (uint64_t done = 0; done < size; done += console.size) {
		console.size = task_span(address + done, size - done);
		task_read(task, address + done, console.bytes, console.size);
		call_unobserved(task, empty_console);
	}
	task->syscall_work += size / BYTES_PER_WORK;
	return (int64_t)size;
}

static int64_t serve_write(struct task *task, const uint64_t *argument)
{
	return write_console(task, (int)argument[0], argument[1], argument[2]);
}

static int64_t serve_writev(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[1], count = argument[2];
	int fd = (int)argument[0];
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
		written = write_console(task, fd, part.base, part.length);
		if (written < 0)
			return total ? total : written;
		total += written;
	}
	return total;
}

static int64_t serve_brk(struct task *task, const uint64_t *argument)
{
	return (int64_t)task_brk(task, argument[0]);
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

static int64_t serve_clock_gettime(struct task *task, const uint64_t *argument)
{
	int clock = (int)argument[0];

	if (clock < 0 || clock > CLOCK_BOOTTIME)
		return -EINVAL;
	return put_time(task, argument[1], 1);
}

static int64_t serve_gettimeofday(struct task *task, const uint64_t *argument)
{
	static const int32_t utc[2];
	uint64_t time = argument[0], zone = argument[1];

	if (zone && !task_write(task, zone, utc, sizeof(utc)))
		return -EFAULT;
	return time ? put_time(task, time, 1000) : 0;
}

static void end_task(struct task *task)
{
	task->state = TASK_EXITED;
}

static int64_t serve_exit(struct task *task, const uint64_t *argument)
{
	task->exit_status = (int)(argument[0] & 0xff);
	call_unobserved(task, end_task);
	return 0;
}

static int64_t serve_unknown(struct task *task, const uint64_t *argument)
{
	(void)task;
	(void)argument;
	return -ENOSYS;
}

static const struct {
	const char *name;
	call_server *serve;
} services[SERVICE_COUNT] = {
	[SERVICE_UNKNOWN] = { "unknown", serve_unknown },
	[SERVICE_READ] = { "read", serve_read },
	[SERVICE_WRITE] = { "write", serve_write },
	[SERVICE_WRITEV] = { "writev", serve_writev },
	[SERVICE_BRK] = { "brk", serve_brk },
	[SERVICE_CLOCK_GETTIME] = { "clock_gettime", serve_clock_gettime },
	[SERVICE_GETTIMEOFDAY] = { "gettimeofday", serve_gettimeofday },
	[SERVICE_EXIT] = { "exit", serve_exit },
	[SERVICE_EXIT_GROUP] = { "exit_group", serve_exit },
	[SERVICE_GETPID] = { "getpid", serve_getpid },
	[SERVICE_GETTID] = { "gettid", serve_getpid },
	[SERVICE_KILL] = { "kill", serve_kill },
	[SERVICE_TKILL] = { "tkill", serve_tkill },
	[SERVICE_TGKILL] = { "tgkill", serve_tgkill },
	[SERVICE_SIGACTION] = { "rt_sigaction", serve_sigaction },
	[SERVICE_SIGPROCMASK] = { "rt_sigprocmask", serve_sigprocmask },
	[SERVICE_SIGPENDING] = { "rt_sigpending", serve_sigpending },
	[SERVICE_SIGALTSTACK] = { "sigaltstack", serve_sigaltstack },
	[SERVICE_SIGRETURN] = { "rt_sigreturn", serve_sigreturn },
	[SERVICE_RAISE_AT] = { "framewalk_raise_at", serve_raise_at },
	[SERVICE_RAISE_AFTER] = { "framewalk_raise_after", serve_raise_after },
};

void call_serve(struct task *task)
{
	struct task_call *call = &task->call;

	call->result = services[call->service].serve(task, call->argument);
}

const char *task_call_name(const struct task *task)
{
	return services[task->call.service].name;
}

bool task_call_returns(const struct task *task)
{
	call_server *serve = services[task->call.service].serve;

	return serve != serve_exit && serve != serve_sigreturn;
}
