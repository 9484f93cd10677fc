/* The three standard streams, and the other files of /dev. */
#include "lib/linux/file.h"
#include "lib/linux/random.h"
#include "lib/linux/syscall.h"
#include "lib/log/log_writer.h"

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

static int64_t read_input(struct task *task, struct file *file,
			  uint64_t address, uint64_t size)
{
	(void)file;
	size = smaller(size, task->input.size);
	if (!task->has_read) {
		task->has_read = true;
		call_unobserved(task, announce_read);
	}
	if (!task_write(task, address, task->input.bytes, size))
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

static int64_t write_console(struct task *task, struct file *file,
			     uint64_t address, uint64_t size)
{
	if (!task_may_access(task, address, size, MMU_READ))
		return -EFAULT;
	console.fd = file->ops == &file_stdout ? STDOUT : STDERR;
	for (uint64_t done = 0; done < size; done += console.size) {
		console.size = task_span(address + done, size - done);
		task_read(task, address + done, console.bytes, console.size);
		call_unobserved(task, empty_console);
	}
	return (int64_t)size;
}

static int64_t read_nothing(struct task *task, struct file *file,
			    uint64_t address, uint64_t size)
{
	(void)task, (void)file, (void)address, (void)size;
	return 0;
}

static int64_t write_nowhere(struct task *task, struct file *file,
			     uint64_t address, uint64_t size)
{
	(void)task, (void)file, (void)address;
	return (int64_t)size;
}

/* Gives random bytes from that position on, or zeros if it is NULL. */
static int64_t fill(struct task *task, uint64_t *random, uint64_t address,
		    uint64_t size)
{
	if (!task_may_access(task, address, size, MMU_WRITE))
		return -EFAULT;
	for (uint64_t done = 0, span; done < size; done += span) {
		uint8_t *to = task_find(task, address + done, MMU_WRITE);

		span = task_span(address + done, size - done);
		if (!to)
			return -EFAULT;
		if (random)
			random_fill(random, to, span);
		else
			memset(to, 0, span);
	}
	return (int64_t)size;
}

static int64_t read_zeros(struct task *task, struct file *file,
			  uint64_t address, uint64_t size)
{
	(void)file;
	return fill(task, NULL, address, size);
}

int64_t file_read_random(struct task *task, struct file *file, uint64_t address,
			 uint64_t size)
{
	(void)file;
	return fill(task, &task->random, address, size);
}

/* The streams look like pipes, wherever the host's lead, so that runs repeat. */
const struct file_ops file_stdin = { S_IFIFO | 0600, .read = read_input };
const struct file_ops file_stdout = { S_IFIFO | 0600, .write = write_console };
const struct file_ops file_stderr = { S_IFIFO | 0600, .write = write_console };

const struct file_ops file_null = { .read = read_nothing,
				    .write = write_nowhere };
static const struct file_ops zero = { .read = read_zeros,
				      .write = write_nowhere };
static const struct file_ops random = { .read = file_read_random,
					.write = write_nowhere };

const struct file_device file_devices[] = {
	{ "/dev/null", &file_null },	 { "/dev/zero", &zero },
	{ "/dev/random", &random },	 { "/dev/urandom", &random },
	{ "/dev/stdin", &file_stdin },	 { "/dev/stdout", &file_stdout },
	{ "/dev/stderr", &file_stderr }, { 0 },
};
