/* Reading and writing the files of a task's tree. */
#include "lib/base/report.h"
#include "lib/linux/file.h"
#include "lib/task/task.h"

static int64_t read_regular(struct task *task, struct file *file,
			    uint64_t address, uint64_t size)
{
	const struct node *node = file->node;

	if (node_is(node, S_IFDIR))
		return -EISDIR;
	if (file->position >= node->size)
		return 0;
	size = smaller(size, node->size - file->position);
	if (!task_write(task, address, node->bytes + file->position, size))
		return -EFAULT;
	file->position += size;
	return (int64_t)size;
}

static int64_t write_regular(struct task *task, struct file *file,
			     uint64_t address, uint64_t size)
{
	struct node *node = file->node;
	uint64_t start = file->flags & O_APPEND ? node->size : file->position;
	int error;

	if (!size)
		return 0;
	if (!task_may_access(task, address, size, MMU_READ))
		return -EFAULT;
	error = tree_resize(task, node, larger(node->size, start + size));
	if (error)
		return error;
	task_read(task, address, (uint8_t *)node->bytes + start, size);
	file->position = start + size;
	return (int64_t)size;
}

const struct file_ops file_regular = { .read = read_regular,
				       .write = write_regular };

static REPORT_FORMAT(2) int append(struct task *task, const char *format, ...)
{
	static char line[TREE_MAX_PATH + 128];
	struct node *maps = task->tree.maps;
	uint64_t end = maps->size;
	va_list values;
	size_t length;
	int error;

	va_start(values, format);
	length = format_text(line, sizeof(line), format, values);
	va_end(values);
	error = tree_resize(task, maps, end + length);
	if (!error)
		memcpy((uint8_t *)maps->bytes + end, line, length);
	return error;
}

static const char *name_of(const struct task *task, const struct mapping *one)
{
	if (one->node)
		return tree_path(one->node) ?: "";
	if (one->high == TASK_STACK_HIGH)
		return "[stack]";
	if (one->low == VDSO_ADDRESS)
		return "[vdso]";
	if (one->low < task->memory.brk && one->high > task->memory.heap_low)
		return "[heap]";
	return "";
}

int file_write_maps(struct task *task)
{
	int error = tree_resize(task, task->tree.maps, 0);

	for (const struct mapping *one = task->memory.mappings; one && !error;
	     one = one->next)
		error = append(
			task, "%lx-%lx %c%c%cp %lx 00:0%c %lu %s\n", one->low,
			one->high, one->access & MMU_READ ? 'r' : '-',
			one->access & MMU_WRITE ? 'w' : '-',
			one->access & MMU_EXECUTE ? 'x' : '-',
			one->node ? one->offset : 0, one->node ? '1' : '0',
			one->node ? one->node->inode : 0, name_of(task, one));
	return error;
}
