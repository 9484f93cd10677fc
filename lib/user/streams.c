/*
 * The three standard streams, which are all the files that a task has.
 *
 * They are always described as terminals, without asking the system. stdio
 * therefore buffers by line, and a task executes the same instructions under
 * the firmware, qemu-user and Linux, wherever its output goes.
 */
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "call.h"

static bool is_standard(int fd)
{
	return fd >= STDIN_FILENO && fd <= STDERR_FILENO;
}

_ssize_t _read_r(struct _reent *reent, int fd, void *buffer, size_t size)
{
	return user_result(reent,
			   user_call(USER_READ, fd, (long)buffer, (long)size));
}

_ssize_t _write_r(struct _reent *reent, int fd, const void *buffer, size_t size)
{
	return user_result(reent,
			   user_call(USER_WRITE, fd, (long)buffer, (long)size));
}

ssize_t writev(int fd, const struct iovec *parts, int count)
{
	return user_result(_REENT,
			   user_call(USER_WRITEV, fd, (long)parts, count));
}

int _close_r(struct _reent *reent, int fd)
{
	return is_standard(fd) ? 0 : user_fail(reent, EBADF);
}

int _fstat_r(struct _reent *reent, int fd, struct stat *status)
{
	if (!is_standard(fd))
		return user_fail(reent, EBADF);
	*status = (struct stat){ .st_mode = S_IFCHR };
	return 0;
}

int _isatty_r(struct _reent *reent, int fd)
{
	if (!is_standard(fd))
		reent->_errno = EBADF;
	return is_standard(fd);
}

_off_t _lseek_r(struct _reent *reent, int fd, _off_t offset, int whence)
{
	(void)offset;
	(void)whence;
	return user_fail(reent, is_standard(fd) ? ESPIPE : EBADF);
}
