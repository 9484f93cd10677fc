/*
 * The system calls that describe a file. Nothing of the host shows but a file's
 * type, its size and whether it can be run: all times are 0, and root owns it.
 */
#include "lib/linux/file.h"
#include "lib/linux/path.h"
#include "lib/linux/syscall.h"

#define DEVICE 1
#define SECTOR 512
#define X_OK 1u
#define ACCESS_ALL 7u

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

#define STAT_OF(node)                                                      \
	{                                                                  \
		.dev = DEVICE, .ino = (node)->inode, .mode = (node)->mode, \
		.nlink = !(node)->is_removed, .size = (node)->size,        \
		.blksize = MMU_PAGE,                                       \
		.blocks = round_up((node)->size, SECTOR) / SECTOR          \
	}

static int64_t write_stat(struct task *task, const struct node *node,
			  uint64_t address)
{
	const struct stat_riscv64 riscv64 = STAT_OF(node);
	const struct stat_s390x s390x = STAT_OF(node);
	bool written =
		CPU_ELF_MACHINE == EM_RISCV ?
			task_write(task, address, &riscv64, sizeof(riscv64)) :
			task_write(task, address, &s390x, sizeof(s390x));

	return written ? 0 : -EFAULT;
}

int64_t serve_fstat(struct task *task, const uint64_t *argument)
{
	const struct file *file = file_of(task, argument[0]);
	struct node nameless;

	if (!file)
		return -EBADF;
	/* Programs compare inodes, to see if their input is their output. */
	nameless = (struct node){ .mode = file->ops->mode,
				  .inode = UINT32_MAX - (uint32_t)argument[0] };
	return write_stat(task, file->node ?: &nameless, argument[1]);
}

int64_t serve_newfstatat(struct task *task, const uint64_t *argument)
{
	uint64_t flags = argument[3];
	struct node *node;
	char first;

	if (flags & AT_EMPTY_PATH && task_read(task, argument[1], &first, 1) &&
	    !first)
		return (int)argument[0] == (int)AT_FDCWD ?
			       write_stat(task, task->tree.current,
					  argument[2]) :
			       serve_fstat(task, (uint64_t[]){ argument[0],
							       argument[2] });
	return path_find(task, argument, !(flags & AT_SYMLINK_NOFOLLOW), &node) ?:
		       write_stat(task, node, argument[2]);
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
