/* epoll, on which Go's runtime sleeps: a file that watches other files. */
#include "lib/base/pool.h"
#include "lib/linux/poll.h"
#include "lib/linux/wait.h"

#define EPOLL_CTL_ADD 1
#define EPOLL_CTL_DEL 2
#define EPOLL_CTL_MOD 3
#define EPOLLONESHOT 0x40000000u
#define EPOLLET 0x80000000u

struct epoll_event {
	uint32_t events, padding;
	uint64_t data;
};

struct watch {
	struct file *file; /* NULL if it is not watched */
	struct epoll_event wanted;
	bool changed; /* since it was last reported */
	bool spent; /* by EPOLLONESHOT */
};

struct epoll {
	struct watch watch[FILE_MAX_OPEN]; /* by descriptor */
	bool is_open;
	struct epoll *next; /* of its task's */
};

void file_changed(struct task *task, const struct file *file)
{
	for (struct epoll *epoll = task->descriptors.epolls; epoll;
	     epoll = epoll->next)
		for (size_t fd = 0; fd < FILE_MAX_OPEN; fd++)
			if (epoll->watch[fd].file &&
			    epoll->watch[fd].file->data == file->data)
				epoll->watch[fd].changed = true;
	wait_files_changed(task);
}

void epoll_forget(struct task *task, const struct file *file)
{
	for (struct epoll *epoll = task->descriptors.epolls; epoll;
	     epoll = epoll->next)
		for (size_t fd = 0; fd < FILE_MAX_OPEN; fd++)
			if (epoll->watch[fd].file == file)
				epoll->watch[fd].file = NULL;
}

/* The events that a watch has to report. */
static uint32_t news_of(const struct watch *watch)
{
	if (!watch->file || watch->spent ||
	    (watch->wanted.events & EPOLLET && !watch->changed))
		return 0;
	return file_poll(watch->file, watch->wanted.events);
}

static unsigned int epoll_ready(struct file *file)
{
	const struct epoll *epoll = file->data;

	for (size_t fd = 0; fd < FILE_MAX_OPEN; fd++)
		if (news_of(&epoll->watch[fd]))
			return POLL_READABLE;
	return 0;
}

static void epoll_close(struct task *task, struct file *file)
{
	struct epoll *epoll = file->data;

	(void)task;
	*epoll = (struct epoll){ .next = epoll->next };
}

static const struct file_ops epoll_ops = { .ready = epoll_ready,
					   .close = epoll_close };

int64_t serve_epoll_create1(struct task *task, const uint64_t *argument)
{
	struct epoll **link = &task->descriptors.epolls;
	uint32_t flags = (uint32_t)argument[0];
	int64_t fd;

	if (flags & ~O_CLOEXEC)
		return -EINVAL;
	while (*link && (*link)->is_open)
		link = &(*link)->next;
	if (!*link)
		*link = pool_take_zeroed(sizeof(**link));
	fd = file_open(task, &epoll_ops, flags | O_RDWR, *link);
	(*link)->is_open = fd >= 0;
	return fd;
}

int64_t serve_epoll_ctl(struct task *task, const uint64_t *argument)
{
	struct file *file = file_of(task, argument[0]);
	struct watch new = { file_of(task, argument[2]), .changed = true },
		     *watch;
	uint32_t operation = (uint32_t)argument[1];

	if (operation != EPOLL_CTL_DEL &&
	    !task_read(task, argument[3], &new.wanted, sizeof(new.wanted)))
		return -EFAULT;
	if (!file || !new.file)
		return -EBADF;
	if (!new.file->ops->ready)
		return -EPERM;
	if (file->ops != &epoll_ops || new.file->ops == &epoll_ops ||
	    operation < EPOLL_CTL_ADD || operation > EPOLL_CTL_MOD)
		return -EINVAL;
	watch = &((struct epoll *)file->data)->watch[(uint32_t)argument[2]];
	if ((watch->file == new.file) == (operation == EPOLL_CTL_ADD))
		return operation == EPOLL_CTL_ADD ? -EEXIST : -ENOENT;
	*watch = operation == EPOLL_CTL_DEL ? (struct watch){ 0 } : new;
	wait_files_changed(task);
	return 0;
}

/* Returns how many events it has written, or an error. */
static int64_t report(struct task *task, struct epoll *epoll, uint64_t address,
		      int most)
{
	int64_t count = 0;

	for (size_t fd = 0; fd < FILE_MAX_OPEN && count < most; fd++) {
		struct watch *watch = &epoll->watch[fd];
		struct epoll_event event = { news_of(watch),
					     .data = watch->wanted.data };

		if (!event.events)
			continue;
		if (!task_write(task, address, &event, sizeof(event)))
			return count ?: -EFAULT;
		watch->changed = false;
		watch->spent = watch->wanted.events & EPOLLONESHOT;
		address += sizeof(event);
		count++;
	}
	return count;
}

int64_t serve_epoll_wait(struct task *task, const uint64_t *argument)
{
	struct file *file = file_of(task, argument[0]);

	if (!file)
		return -EBADF;
	if (file->ops != &epoll_ops || (int)argument[2] <= 0)
		return -EINVAL;
	wait_limit_milliseconds(task, argument[3]);
	return report(task, file->data, argument[1], (int)argument[2]) ?:
		       wait_for(task, WAIT_FOR_FILES, 0);
}

int64_t serve_epoll_pwait(struct task *task, const uint64_t *argument)
{
	return wait_with_mask(task, argument[4], argument[5]) ?:
		       serve_epoll_wait(task, argument);
}
