/* s390x still has the older forms of the calls on paths. Each is a newer one. */
#include "lib/linux/file.h"
#include "lib/linux/path.h"
#include "lib/linux/syscall.h"

#define OLDER(name, newer, ...)                                          \
	int64_t serve_##name(struct task *task, const uint64_t *a)       \
	{                                                                \
		return serve_##newer(task, (uint64_t[]){ __VA_ARGS__ }); \
	}

OLDER(open, openat, AT_FDCWD, a[0], a[1], a[2])
OLDER(creat, openat, AT_FDCWD, a[0], O_CREAT | O_WRONLY | O_TRUNC, a[1])
OLDER(access, faccessat, AT_FDCWD, a[0], a[1])
OLDER(stat, newfstatat, AT_FDCWD, a[0], a[1], 0)
OLDER(lstat, newfstatat, AT_FDCWD, a[0], a[1], AT_SYMLINK_NOFOLLOW)
OLDER(chmod, fchmodat, AT_FDCWD, a[0], a[1])
OLDER(readlink, readlinkat, AT_FDCWD, a[0], a[1], a[2])
OLDER(mkdir, mkdirat, AT_FDCWD, a[0], a[1])
OLDER(unlink, unlinkat, AT_FDCWD, a[0], 0)
OLDER(rmdir, unlinkat, AT_FDCWD, a[0], AT_REMOVEDIR)
OLDER(rename, renameat2, AT_FDCWD, a[0], AT_FDCWD, a[1], 0)
OLDER(renameat, renameat2, a[0], a[1], a[2], a[3], 0)
