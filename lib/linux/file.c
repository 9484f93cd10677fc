/* The table of descriptors, and the system calls that only change it. */
#include "lib/linux/file.h"

#include "lib/base/pool.h"
#include "lib/linux/poll.h"
#include "lib/linux/syscall.h"

#define F_DUPFD 0
#define F_GETFD 1
#define F_SETFD 2
#define F_GETFL 3
#define F_SETFL 4
#define F_GETLK 5
#define F_SETLK 6
#define F_SETLKW 7
#define F_DUPFD_CLOEXEC 1030
#define F_UNLCK 2
#define FD_CLOEXEC 1

#define FIONCLEX 0x5450
#define FIOCLEX 0x5451

#define CHANGEABLE_FLAGS (O_APPEND | O_NONBLOCK)

static struct file *spare_files; /* linked by `data` */

struct file *file_of(const struct task *task, uint64_t fd)
{
	return (uint32_t)fd < FILE_MAX_OPEN ?
		       task->descriptors.file[(uint32_t)fd] :
		       NULL;
}

int64_t file_duplicate(struct task *task, struct file *file, uint32_t lowest,
		       unsigned int flags)
{
	for (uint32_t fd = lowest; fd < FILE_MAX_OPEN; fd++) {
		if (task->descriptors.file[fd])
			continue;
		task->descriptors.file[fd] = file;
		task->descriptors.closes_on_exec[fd] = flags & O_CLOEXEC;
		file->references++;
		return fd;
	}
	task_note_limit(task, TASK_LIMIT_OPEN_FILES);
	return -EMFILE;
}

static void retire(struct file *file)
{
	file->data = spare_files;
	spare_files = file;
}

int64_t file_open(struct task *task, const struct file_ops *ops,
		  unsigned int flags, void *data)
{
	struct file *file = spare_files ?: pool_take(sizeof(*file));
	int64_t fd;

	if (spare_files)
		spare_files = file->data;
	*file = (struct file){ .ops = ops,
			       .flags = flags & (O_ACCMODE | CHANGEABLE_FLAGS),
			       .data = data };
	fd = file_duplicate(task, file, 0, flags);
	if (fd < 0)
		retire(file);
	return fd;
}

int64_t file_close(struct task *task, uint64_t fd)
{
	struct file *file = file_of(task, fd);

	if (!file)
		return -EBADF;
	task->descriptors.file[(uint32_t)fd] = NULL;
	if (--file->references)
		return 0;
	if (file->ops->close)
		file->ops->close(task, file);
	epoll_forget(task, file);
	retire(file);
	return 0;
}

void file_init(struct task *task)
{
	file_open(task, &file_stdin, O_RDONLY, NULL);
	file_open(task, &file_stdout, O_WRONLY, NULL);
	file_open(task, &file_stderr, O_WRONLY, NULL);
}

int64_t serve_close(struct task *task, const uint64_t *argument)
{
	return file_close(task, argument[0]);
}

int64_t serve_dup(struct task *task, const uint64_t *argument)
{
	struct file *file = file_of(task, argument[0]);

	return file ? file_duplicate(task, file, 0, 0) : -EBADF;
}

int64_t serve_dup3(struct task *task, const uint64_t *argument)
{
	uint32_t to = (uint32_t)argument[1], flags = (uint32_t)argument[2];
	struct file *file = file_of(task, argument[0]);

	if (flags & ~O_CLOEXEC || to == (uint32_t)argument[0])
		return -EINVAL;
	if (!file || to >= FILE_MAX_OPEN)
		return -EBADF;
	file_close(task, to);
	return file_duplicate(task, file, to, flags);
}

int64_t serve_dup2(struct task *task, const uint64_t *argument)
{
	if ((uint32_t)argument[0] == (uint32_t)argument[1])
		return file_of(task, argument[0]) ? (int)argument[0] : -EBADF;
	return serve_dup3(task, (uint64_t[]){ argument[0], argument[1], 0 });
}

int64_t serve_fcntl(struct task *task, const uint64_t *argument)
{
	uint32_t fd = (uint32_t)argument[0], value = (uint32_t)argument[2];
	struct file *file = file_of(task, fd);
	const uint16_t unlocked = F_UNLCK;

	if (!file)
		return -EBADF;
	switch ((uint32_t)argument[1]) {
	case F_DUPFD:
	case F_DUPFD_CLOEXEC:
		if (value >= FILE_MAX_OPEN)
			return -EINVAL;
		return file_duplicate(task, file, value,
				      (uint32_t)argument[1] ? O_CLOEXEC : 0);
	case F_GETFD:
		return task->descriptors.closes_on_exec[fd];
	case F_SETFD:
		task->descriptors.closes_on_exec[fd] = value & FD_CLOEXEC;
		return 0;
	case F_GETFL:
		return file->flags;
	case F_SETFL:
		file->flags &= ~CHANGEABLE_FLAGS;
		file->flags |= value & CHANGEABLE_FLAGS;
		return 0;
	/* These locks keep out other processes, and none sees a task's files. */
	case F_GETLK:
		return task_write(task, argument[2], &unlocked,
				  sizeof(unlocked)) ?
			       0 :
			       -EFAULT;
	case F_SETLK:
	case F_SETLKW:
		return 0;
	default:
		return -EINVAL;
	}
}

/* No file is a terminal. */
int64_t serve_ioctl(struct task *task, const uint64_t *argument)
{
	uint32_t request = (uint32_t)argument[1];

	if (!file_of(task, argument[0]))
		return -EBADF;
	if (request != FIOCLEX && request != FIONCLEX)
		return -ENOTTY;
	task->descriptors.closes_on_exec[(uint32_t)argument[0]] = request ==
								  FIOCLEX;
	return 0;
}
