/* Two kinds of file by which threads talk to each other: pipes and eventfds. */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/linux/poll.h"
#include "lib/linux/wait.h"

#define PIPE_SIZE (64u << 10)
#define PIPE_BUF 4096 /* a write of no more is never split */
#define SIGPIPE 13

#define EFD_SEMAPHORE 1u
#define EVENTFD_MAX (UINT64_MAX - 1)

struct pipe {
	uint64_t taken, given; /* bytes so far */
	bool has_reader, has_writer;
	struct pipe *next_spare;
	uint8_t ring[PIPE_SIZE];
};

static struct pipe *spare_pipes;

static int64_t block(struct task *task, const struct file *file)
{
	return file->flags & O_NONBLOCK ? -EAGAIN :
					  wait_or_restart(task, WAIT_FOR_FILES);
}

static uint64_t room_in(const struct pipe *pipe)
{
	return PIPE_SIZE - (pipe->given - pipe->taken);
}

static int64_t pipe_read(struct task *task, struct file *file, uint64_t address,
			 uint64_t size)
{
	struct pipe *pipe = file->data;
	uint64_t at = pipe->taken % PIPE_SIZE, first;

	if (size && pipe->taken == pipe->given && pipe->has_writer)
		return block(task, file);
	size = smaller(size, pipe->given - pipe->taken);
	first = smaller(size, PIPE_SIZE - at);
	if (!task_write(task, address, pipe->ring + at, first) ||
	    !task_write(task, address + first, pipe->ring, size - first))
		return -EFAULT;
	pipe->taken += size;
	file_changed(task, file);
	return (int64_t)size;
}

static int64_t pipe_write(struct task *task, struct file *file,
			  uint64_t address, uint64_t size)
{
	struct pipe *pipe = file->data;
	uint64_t at = pipe->given % PIPE_SIZE, first;

	if (size && !pipe->has_reader) {
		signal_raise(task, task->thread, SIGPIPE, SI_USER);
		return -EPIPE;
	}
	if (room_in(pipe) < (size <= PIPE_BUF ? size : 1))
		return block(task, file);
	size = smaller(size, room_in(pipe));
	first = smaller(size, PIPE_SIZE - at);
	if (!task_read(task, address, pipe->ring + at, first) ||
	    !task_read(task, address + first, pipe->ring, size - first))
		return -EFAULT;
	pipe->given += size;
	file_changed(task, file);
	return (int64_t)size;
}

static unsigned int pipe_ready(struct file *file)
{
	const struct pipe *pipe = file->data;

	if (file->ops->read)
		return (pipe->given != pipe->taken ? POLL_READABLE : 0) |
		       (pipe->has_writer ? 0 : POLLHUP);
	return (room_in(pipe) >= PIPE_BUF ? POLL_WRITABLE : 0) |
	       (pipe->has_reader ? 0 : POLLERR);
}

static void close_end(struct pipe *pipe, bool *end)
{
	*end = false;
	if (!pipe->has_reader && !pipe->has_writer) {
		pipe->next_spare = spare_pipes;
		spare_pipes = pipe;
	}
}

static void pipe_close(struct task *task, struct file *file)
{
	struct pipe *pipe = file->data;

	file_changed(task, file);
	close_end(pipe,
		  file->ops->read ? &pipe->has_reader : &pipe->has_writer);
}

static const struct file_ops read_end = { .mode = S_IFIFO,
					  .read = pipe_read,
					  .ready = pipe_ready,
					  .close = pipe_close };
static const struct file_ops write_end = { .mode = S_IFIFO,
					   .write = pipe_write,
					   .ready = pipe_ready,
					   .close = pipe_close };

int64_t serve_pipe2(struct task *task, const uint64_t *argument)
{
	uint32_t flags = (uint32_t)argument[1];
	struct pipe *pipe = spare_pipes;
	int32_t fds[2];

	if (flags & ~(O_CLOEXEC | O_NONBLOCK))
		return -EINVAL;
	if (!task_may_access(task, argument[0], sizeof(fds), MMU_WRITE))
		return -EFAULT;
	if (pipe)
		spare_pipes = pipe->next_spare;
	else
		pipe = pool_take(sizeof(*pipe));
	pipe->taken = pipe->given = 0;
	fds[0] = (int32_t)file_open(task, &read_end, flags | O_RDONLY, pipe);
	fds[1] = (int32_t)file_open(task, &write_end, flags | O_WRONLY, pipe);
	pipe->has_reader = fds[0] >= 0;
	pipe->has_writer = true;
	if (fds[1] < 0) {
		close_end(pipe, &pipe->has_writer);
		file_close(task, (uint32_t)fds[0]);
		return fds[1];
	}
	return task_write(task, argument[0], fds, sizeof(fds)) ? 0 : -EFAULT;
}

int64_t serve_pipe(struct task *task, const uint64_t *argument)
{
	return serve_pipe2(task, (uint64_t[]){ argument[0], 0 });
}

/* ---- An eventfd is a counter, which we keep as the file's position ---- */

static int64_t take_count(struct task *task, struct file *file,
			  uint64_t address, uint64_t size, uint64_t count)
{
	if (size < sizeof(count))
		return -EINVAL;
	if (!file->position)
		return block(task, file);
	if (!task_write(task, address, &count, sizeof(count)))
		return -EFAULT;
	file->position -= count;
	file_changed(task, file);
	return sizeof(count);
}

static int64_t take_all(struct task *task, struct file *file, uint64_t address,
			uint64_t size)
{
	return take_count(task, file, address, size, file->position);
}

static int64_t take_one(struct task *task, struct file *file, uint64_t address,
			uint64_t size)
{
	return take_count(task, file, address, size, 1);
}

static int64_t add_count(struct task *task, struct file *file, uint64_t address,
			 uint64_t size)
{
	uint64_t count;

	if (size < sizeof(count))
		return -EINVAL;
	if (!task_read(task, address, &count, sizeof(count)))
		return -EFAULT;
	if (count > EVENTFD_MAX)
		return -EINVAL;
	if (count > EVENTFD_MAX - file->position)
		return block(task, file);
	file->position += count;
	file_changed(task, file);
	return sizeof(count);
}

static unsigned int eventfd_ready(struct file *file)
{
	return (file->position ? POLLIN : 0) |
	       (file->position < EVENTFD_MAX ? POLLOUT : 0);
}

int64_t serve_eventfd2(struct task *task, const uint64_t *argument)
{
	static const struct file_ops kinds[] = {
		{ .read = take_all, .write = add_count, .ready = eventfd_ready },
		{ .read = take_one, .write = add_count, .ready = eventfd_ready },
	};
	uint32_t flags = (uint32_t)argument[1];
	struct file *file;
	int64_t fd;

	if (flags & ~(O_CLOEXEC | O_NONBLOCK | EFD_SEMAPHORE))
		return -EINVAL;
	fd = file_open(task, &kinds[flags & EFD_SEMAPHORE],
		       (flags & ~EFD_SEMAPHORE) | O_RDWR, NULL);
	file = file_of(task, (uint64_t)fd);
	if (file) {
		file->data = file;
		file->position = (uint32_t)argument[0];
	}
	return fd;
}
