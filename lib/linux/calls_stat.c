/*
 * The system calls that describe a file. Nothing of the host shows but a file's
 * type, its size and whether it can be run: its times are fixed, and root owns it.
 */
#include "lib/linux/file.h"
#include "lib/linux/path.h"
#include "lib/linux/syscall.h"

#define DEVICE 1
#define SECTOR 512
#define TIME 1 /* in seconds. gzip takes 0 for a bad time */
#define X_OK 1u
#define ACCESS_ALL 7u
#define STATX_BASIC_STATS 0x7ffu

struct stat_riscv64 {
	uint64_t dev, ino;
	uint32_t mode, nlink, uid, gid;
	uint64_t rdev, pad, size;
	uint32_t blksize, pad2;
	uint64_t blocks, times[6], unused;
};

struct stat_s390x {
	uint64_t dev, ino, nlink;
	uint32_t mode, uid, gid, pad;
	uint64_t rdev, size, times[6], blksize, blocks, unused[3];
};

struct statx {
	uint32_t mask, blksize;
	uint64_t attributes;
	uint32_t nlink, uid, gid;
	uint16_t mode, pad;
	uint64_t ino, size, blocks, attributes_mask, times[8];
	uint32_t rdev_major, rdev_minor, dev_major, dev;
	uint64_t unused[14];
};

#define STAT_OF(node)                                                        \
	.dev = DEVICE, .ino = (node)->inode, .mode = (uint16_t)(node)->mode, \
	.nlink = !(node)->is_removed, .size = (node)->size,                  \
	.blksize = MMU_PAGE, .times[0] = TIME, .times[2] = TIME,             \
	.times[4] = TIME, .blocks = round_up((node)->size, SECTOR) / SECTOR

static int64_t write_stat(struct task *task, const struct node *node,
			  uint64_t address)
{
	const struct stat_riscv64 riscv64 = { STAT_OF(node) };
	const struct stat_s390x s390x = { STAT_OF(node) };
	bool written =
		CPU_ELF_MACHINE == EM_RISCV ?
			task_write(task, address, &riscv64, sizeof(riscv64)) :
			task_write(task, address, &s390x, sizeof(s390x));

	return written ? 0 : -EFAULT;
}

/* These two copy a file's node. A pipe has none, and gets one that is made up. */
static int describe_open(const struct task *task, uint64_t fd,
			 struct node *copy)
{
	const struct file *file = file_of(task, fd);

	if (!file)
		return -EBADF;
	/* Programs compare inodes, to see if their input is their output. */
	*copy = file->node ?
			*file->node :
			(struct node){ .mode = file->ops->mode,
				       .inode = UINT32_MAX - (uint32_t)fd };
	return 0;
}

static int describe(struct task *task, const uint64_t at[2], uint64_t flags,
		    struct node *copy)
{
	struct node *node = task->tree.current;
	char first = 1;
	int error = 0;

	if (flags & AT_EMPTY_PATH)
		task_read(task, at[1], &first, 1);
	if (first)
		error = path_find(task, at, !(flags & AT_SYMLINK_NOFOLLOW),
				  &node);
	else if ((int)at[0] != (int)AT_FDCWD)
		return describe_open(task, at[0], copy);
	if (!error)
		*copy = *node;
	return error;
}

int64_t serve_fstat(struct task *task, const uint64_t *argument)
{
	struct node node;

	return describe_open(task, argument[0], &node) ?:
		       write_stat(task, &node, argument[1]);
}

int64_t serve_newfstatat(struct task *task, const uint64_t *argument)
{
	struct node node;

	return describe(task, argument, argument[3], &node) ?:
		       write_stat(task, &node, argument[2]);
}

int64_t serve_statx(struct task *task, const uint64_t *argument)
{
	struct node node = { 0 };
	int error = describe(task, argument, argument[2], &node);
	struct statx status = { STAT_OF(&node), .times[6] = TIME,
				.mask = STATX_BASIC_STATS };

	if (error)
		return error;
	return task_write(task, argument[4], &status, sizeof(status)) ? 0 :
									-EFAULT;
}

static int change_mode(struct node *node, uint64_t mode)
{
	if (!node)
		return -EPERM;
	node->mode = (node->mode & S_IFMT) | (mode & S_PERMISSIONS);
	return 0;
}

int64_t serve_fchmod(struct task *task, const uint64_t *argument)
{
	const struct file *file = file_of(task, argument[0]);

	return file ? change_mode(file->node, argument[1]) : -EBADF;
}

int64_t serve_fchmodat(struct task *task, const uint64_t *argument)
{
	struct node *node;

	return path_find(task, argument, true, &node) ?:
		       change_mode(node, argument[2]);
}

int64_t serve_faccessat(struct task *task, const uint64_t *argument)
{
	uint32_t wanted = (uint32_t)argument[2];
	struct node *node;
	int error;

	if (wanted & ~ACCESS_ALL)
		return -EINVAL;
	error = path_find(task, argument, true, &node);
	return error ?: wanted & X_OK && !(node->mode & 0111) ? -EACCES : 0;
}

int64_t serve_readlinkat(struct task *task, const uint64_t *argument)
{
	struct node *node;
	uint64_t size;
	int error;

	if ((int)argument[3] <= 0)
		return -EINVAL;
	error = path_find(task, argument, false, &node);
	if (error || !node_is(node, S_IFLNK))
		return error ?: -EINVAL;
	size = smaller(node->size, (uint32_t)argument[3]);
	return task_write(task, argument[2], node->bytes, size) ?
		       (int64_t)size :
		       -EFAULT;
}
