/* The system calls for a task's files, which are its three standard streams. */
#include "lib/base/bytes.h"
#include "lib/linux/syscall.h"
#include "lib/log/log_writer.h"

#define IOV_MAX 1024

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

/* This record lets the host put off reading its own input until now. */
static void announce_read(struct task *task)
{
	log_begin("read");
	log_put_task(task->number);
	log_end();
	log_flush();
}

int64_t serve_read(struct task *task, const uint64_t *argument)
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

int64_t serve_write(struct task *task, const uint64_t *argument)
{
	return write_console(task, (int)argument[0], argument[1], argument[2]);
}

int64_t serve_writev(struct task *task, const uint64_t *argument)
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
