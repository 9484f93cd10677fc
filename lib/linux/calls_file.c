/* The system calls that read and write an open file. */
#include "lib/linux/file.h"
#include "lib/linux/syscall.h"

#define IOV_MAX 1024

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

/* Moving this many bytes is about as much work as a system call. */
#define BYTES_PER_WORK 64

struct iovec {
	uint64_t base;
	uint64_t length;
};

/* The start of an entry that getdents64 gives. Its name follows. */
struct __attribute__((packed)) dirent {
	uint64_t inode, next_position;
	uint16_t length;
	uint8_t type;
};

/* The function that moves the bytes, or NULL if the file is not open for that. */
static file_mover *mover_of(const struct file *file, bool writes)
{
	if (!file || (file->node && (file->flags & O_ACCMODE) ==
					    (writes ? O_RDONLY : O_WRONLY)))
		return NULL;
	return writes ? file->ops->write : file->ops->read;
}

static int64_t move(struct task *task, struct file *file, bool writes,
		    struct iovec part)
{
	file_mover *mover = mover_of(file, writes);
	int64_t moved;

	if (!mover)
		return -EBADF;
	if (writes && part.length > MMU_LIMIT)
		return -EFAULT;
	moved = mover(task, file, part.base, part.length);
	if (moved > 0)
		task->syscall_work += (uint64_t)moved / BYTES_PER_WORK;
	return moved;
}

/*
 * Writes all of a part, unless that fails. A write to a full pipe waits, and is then
 * served again, so it passes over what it has written before.
 */
static int64_t write_part(struct task *task, struct file *file,
			  struct iovec part, uint64_t before)
{
	uint64_t *done = &task->thread->call.done, at;
	int64_t moved;

	if (!file || !file->ops->ready || file->ops->mode != S_IFIFO)
		return move(task, file, true, part);
	while ((at = *done - before) < part.length) {
		moved = move(task, file, true,
			     (struct iovec){ part.base + at,
					     part.length - at });
		if (moved < 0)
			return at && moved != CALL_WAITS ? (int64_t)at : moved;
		*done += (uint64_t)moved;
	}
	return (int64_t)part.length;
}

static int64_t move_one(struct task *task, const uint64_t *argument,
			bool writes)
{
	struct file *file = file_of(task, argument[0]);
	struct iovec part = { argument[1], argument[2] };

	return writes ? write_part(task, file, part, 0) :
			move(task, file, false, part);
}

static int64_t move_parts(struct task *task, const uint64_t *argument,
			  bool writes)
{
	uint64_t address = argument[1], count = argument[2];
	struct file *file = file_of(task, argument[0]);
	int64_t total = 0;
	struct iovec part;

	if (!mover_of(file, writes))
		return -EBADF;
	if (count > IOV_MAX)
		return -EINVAL;
	if (!task_may_access(task, address, count * sizeof(part), MMU_READ))
		return -EFAULT;
	for (; count--; address += sizeof(part)) {
		int64_t moved;

		task_read(task, address, &part, sizeof(part));
		moved = writes ? write_part(task, file, part, (uint64_t)total) :
				 move(task, file, false, part);
		if (moved < 0)
			return total && !(writes && moved == CALL_WAITS) ?
				       total :
				       moved;
		total += moved;
		if ((uint64_t)moved < part.length)
			break;
	}
	return total;
}

static int64_t move_at(struct task *task, const uint64_t *argument, bool writes)
{
	struct file *file = file_of(task, argument[0]);
	uint64_t position;
	int64_t moved;

	if (!file)
		return -EBADF;
	if (!file->node)
		return -ESPIPE;
	if ((int64_t)argument[3] < 0)
		return -EINVAL;
	position = file->position;
	file->position = argument[3];
	moved = move_one(task, argument, writes);
	file->position = position;
	return moved;
}

int64_t serve_read(struct task *task, const uint64_t *argument)
{
	return move_one(task, argument, false);
}

int64_t serve_write(struct task *task, const uint64_t *argument)
{
	return move_one(task, argument, true);
}

int64_t serve_readv(struct task *task, const uint64_t *argument)
{
	return move_parts(task, argument, false);
}

int64_t serve_writev(struct task *task, const uint64_t *argument)
{
	return move_parts(task, argument, true);
}

int64_t serve_pread(struct task *task, const uint64_t *argument)
{
	return move_at(task, argument, false);
}

int64_t serve_pwrite(struct task *task, const uint64_t *argument)
{
	return move_at(task, argument, true);
}

int64_t serve_lseek(struct task *task, const uint64_t *argument)
{
	struct file *file = file_of(task, argument[0]);
	uint32_t whence = (uint32_t)argument[2];
	uint64_t position = argument[1];

	if (!file)
		return -EBADF;
	if (!file->node)
		return -ESPIPE;
	if (whence == SEEK_CUR)
		position += file->position;
	if (whence == SEEK_END)
		position += file->node->size;
	if (whence > SEEK_END || (int64_t)position < 0)
		return -EINVAL;
	file->position = position;
	return (int64_t)position;
}

int64_t serve_ftruncate(struct task *task, const uint64_t *argument)
{
	struct file *file = file_of(task, argument[0]);

	if (!file)
		return -EBADF;
	if (mover_of(file, true) != file_regular.write ||
	    (int64_t)argument[1] < 0)
		return -EINVAL;
	return tree_resize(task, file->node, argument[1]);
}

/* Also fadvise64. A file is all in RAM, so nothing is left to do for either. */
int64_t serve_fsync(struct task *task, const uint64_t *argument)
{
	const struct file *file = file_of(task, argument[0]);

	return !file ? -EBADF : file->node ? 0 : -EINVAL;
}

/*
 * A folder's position is 0 for ".", 1 for "..", and then a place in its list, so
 * that it stays right while entries are removed. Returns NULL at the end.
 */
static const char *next_entry(const struct file *file, struct dirent *entry)
{
	const struct node *node = file->node;
	const char *name = file->position ? ".." : ".";

	entry->next_position = file->position + 1;
	if (file->position == 1)
		node = node->parent;
	if (file->position > 1) {
		for (node = node->entries;
		     node && node->place < file->position;)
			node = node->next;
		if (!node)
			return NULL;
		name = node->name;
		entry->next_position = node->place + 1;
	}
	entry->inode = node->inode;
	entry->type = (uint8_t)((node->mode & S_IFMT) / S_IFIFO);
	entry->length =
		(uint16_t)round_up(sizeof(*entry) + strlen(name) + 1, 8);
	return name;
}

int64_t serve_getdents64(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[1], room = (uint32_t)argument[2], done = 0;
	struct file *file = file_of(task, argument[0]);
	struct dirent entry;
	const char *name;
	int error;

	if (!file)
		return -EBADF;
	if (!file->node || !node_is(file->node, S_IFDIR))
		return -ENOTDIR;
	error = tree_fetch(task, file->node);
	while (!error && (name = next_entry(file, &entry))) {
		if (entry.length > room - done) {
			error = -EINVAL;
		} else if (!task_write(task, address + done, &entry,
				       sizeof(entry)) ||
			   !task_write(task, address + done + sizeof(entry),
				       name, strlen(name) + 1)) {
			error = -EFAULT;
		} else {
			done += entry.length;
			file->position = entry.next_position;
		}
	}
	return done ? (int64_t)done : error;
}
