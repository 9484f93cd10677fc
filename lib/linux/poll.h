/* Waiting until a file is ready. */
#ifndef POLL_H
#define POLL_H

#include "lib/linux/file.h"

#define POLLIN 0x001u
#define POLLOUT 0x004u
#define POLLERR 0x008u
#define POLLHUP 0x010u
#define POLLNVAL 0x020u
#define POLLRDNORM 0x040u
#define POLLWRNORM 0x100u

#define POLL_READABLE (POLLIN | POLLRDNORM)
#define POLL_WRITABLE (POLLOUT | POLLWRNORM)

/* Which of the `wanted` bits hold now. Errors and hang-ups are always wanted. */
static inline unsigned int file_poll(struct file *file, unsigned int wanted)
{
	return (wanted | POLLERR | POLLHUP) &
	       (file->ops->ready ? file->ops->ready(file) :
				   POLL_READABLE | POLL_WRITABLE);
}

/* The files that share this one's `data` may have become ready. */
void file_changed(struct task *task, const struct file *file);

/* The file's last descriptor is closed: no epoll watches it any longer. */
void epoll_forget(struct task *task, const struct file *file);

#endif
