/* The system calls that change a task's address space. */
#include "lib/linux/file.h"
#include "lib/linux/syscall.h"

#define PROT_READ 1u
#define PROT_WRITE 2u
#define PROT_EXEC 4u

#define MAP_SHARED 0x01u
#define MAP_PRIVATE 0x02u
#define MAP_TYPE 0x0fu
#define MAP_FIXED 0x10u
#define MAP_ANONYMOUS 0x20u
#define MAP_NORESERVE 0x4000u
#define MAP_FIXED_NOREPLACE 0x100000u

#define MREMAP_MAYMOVE 1u
#define MREMAP_FIXED 2u

#define MADV_DONTNEED 4
/* NORMAL to WILLNEED, FREE, DONTFORK, DOFORK, and HUGEPAGE to DODUMP. */
#define MADV_MERE_ADVICE 0x3cd0fu

#define SYS_RISCV_FLUSH_ICACHE_LOCAL 1u

/* Page tables cannot allow writing without reading, nor s390x's executing. */
static unsigned int access_of(uint64_t protection)
{
	return (protection & (PROT_READ | PROT_WRITE | PROT_EXEC) ? MMU_READ :
								    0) |
	       (protection & PROT_WRITE ? MMU_WRITE : 0) |
	       (protection & PROT_EXEC ? MMU_EXECUTE : 0);
}

static bool is_in_range(uint64_t address, uint64_t size)
{
	return address <= MMU_LIMIT && size <= MMU_LIMIT - address;
}

int64_t serve_brk(struct task *task, const uint64_t *argument)
{
	return (int64_t)task_brk(task, argument[0]);
}

static int choose_file(const struct task *task, const uint64_t *argument,
		       struct mapping *mapping)
{
	const struct file *file = file_of(task, argument[4]);

	if (!file)
		return -EBADF;
	if (!file->node || !node_is(file->node, S_IFREG))
		return -ENODEV;
	if ((file->flags & O_ACCMODE) == O_WRONLY)
		return -EACCES;
	/* Each page is a copy, so what is stored in it would not reach the file. */
	if ((argument[3] & MAP_TYPE) == MAP_SHARED &&
	    mapping->access & MMU_WRITE)
		return -ENODEV;
	if (argument[5] > INT64_MAX)
		return -EOVERFLOW;
	mapping->node = file->node;
	mapping->offset = argument[5];
	return 0;
}

/* Returns where a mapping goes, or minus an error number. */
static int64_t choose_address(const struct task *task, uint64_t address,
			      uint64_t size, uint64_t flags)
{
	bool is_free;

	if (flags & (MAP_FIXED | MAP_FIXED_NOREPLACE) && address % MMU_PAGE)
		return -EINVAL;
	address = round_down(address, MMU_PAGE);
	is_free = address && is_in_range(address, size) &&
		  task_is_free(task, address, address + size);
	if (!(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)))
		return is_free && address + size <= TASK_MAP_HIGH ?
			       (int64_t)address :
		       (int64_t)task_find_room(task, size) ?:
							     -ENOMEM;
	if (!address || !is_in_range(address, size))
		return -ENOMEM;
	return flags & MAP_FIXED_NOREPLACE && !is_free ? -EEXIST :
							 (int64_t)address;
}

/* As Linux does, refuse only what could never all be written. */
static bool is_too_much(struct task *task, uint64_t size, unsigned int access)
{
	if (!(access & MMU_WRITE) || size <= task->memory.limit)
		return false;
	task_note_limit(task, TASK_LIMIT_MEMORY);
	return true;
}

/* Without fork, a shared anonymous mapping is the same as a private one. */
int64_t serve_mmap(struct task *task, const uint64_t *argument)
{
	struct mapping mapping = { .access = access_of(argument[2]) };
	uint64_t size = round_up(argument[1], MMU_PAGE), flags = argument[3];
	uint64_t type = flags & MAP_TYPE;
	int64_t result = 0;

	if (argument[5] % MMU_PAGE || !argument[1] ||
	    (type != MAP_SHARED && type != MAP_PRIVATE))
		return -EINVAL;
	if (!(flags & MAP_ANONYMOUS))
		result = choose_file(task, argument, &mapping);
	if (result || !size)
		return result ?: -ENOMEM;
	result = choose_address(task, argument[0], size, flags);
	if (result < 0)
		return result;
	if (!(flags & MAP_NORESERVE) && is_too_much(task, size, mapping.access))
		return -ENOMEM;
	mapping.low = (uint64_t)result;
	mapping.high = mapping.low + size;
	return task_map(task, mapping) ? result : -ENOMEM;
}

/* s390x's call gets the address of its six arguments. */
int64_t serve_old_mmap(struct task *task, const uint64_t *argument)
{
	uint64_t all[6];

	if (!task_read(task, argument[0], all, sizeof(all)))
		return -EFAULT;
	return serve_mmap(task, all);
}

int64_t serve_munmap(struct task *task, const uint64_t *argument)
{
	uint64_t low = argument[0], size = argument[1];

	if (low % MMU_PAGE || !size || !is_in_range(low, size))
		return -EINVAL;
	return task_unmap(task, low, round_up(low + size, MMU_PAGE)) ? 0 :
								       -ENOMEM;
}

/* The end of the range that the first two arguments give, if it is all mapped. */
static int64_t end_of_mapped(const struct task *task, const uint64_t *argument)
{
	uint64_t low = argument[0], size = argument[1];

	if (low % MMU_PAGE)
		return -EINVAL;
	if (!size)
		return 0;
	if (!is_in_range(low, size) || !task_is_mapped(task, low, low + size))
		return -ENOMEM;
	return (int64_t)round_up(low + size, MMU_PAGE);
}

int64_t serve_mprotect(struct task *task, const uint64_t *argument)
{
	int64_t end = end_of_mapped(task, argument);

	if (argument[2] & ~(uint64_t)(PROT_READ | PROT_WRITE | PROT_EXEC))
		return -EINVAL;
	if (end <= 0)
		return end;
	return task_protect(task, argument[0], (uint64_t)end,
			    access_of(argument[2])) ?
		       0 :
		       -ENOMEM;
}

int64_t serve_madvise(struct task *task, const uint64_t *argument)
{
	int64_t end = end_of_mapped(task, argument);
	uint32_t advice = (uint32_t)argument[2];

	if (advice != MADV_DONTNEED &&
	    (advice >= 32 || !(MADV_MERE_ADVICE >> advice & 1)))
		return -EINVAL;
	if (end <= 0 || advice != MADV_DONTNEED)
		return end < 0 ? end : 0;
	return task_discard(task, argument[0], (uint64_t)end) ? 0 : -ENOMEM;
}

/* `old` becomes `size` bytes at `to`, which is where it is or clear of it. */
static bool remap(struct task *task, struct mapping old, uint64_t to,
		  uint64_t size)
{
	uint64_t kept = smaller(size, old.high - old.low);
	struct mapping new = old;

	new.low = to == old.low ? to + kept : to;
	new.high = to + size;
	new.offset += new.low - to;
	if (new.low < new.high && !task_map(task, new))
		return false;
	if (to != old.low && !task_move(task, old.low, old.low + kept, to))
		return false;
	return old.low + kept == old.high ||
	       task_unmap(task, old.low + kept, old.high);
}

int64_t serve_mremap(struct task *task, const uint64_t *argument)
{
	uint64_t low = argument[0], flags = (uint32_t)argument[3], to = low;
	uint64_t old_size = round_up(argument[1], MMU_PAGE);
	uint64_t size = round_up(argument[2], MMU_PAGE);
	const struct mapping *found = task_mapping_at(task, low);
	struct mapping old;

	if (low % MMU_PAGE || !old_size || !size || size > TASK_MAP_HIGH ||
	    flags > (MREMAP_MAYMOVE | MREMAP_FIXED) || flags == MREMAP_FIXED)
		return -EINVAL;
	/* The vDSO and the stack stay where they are. */
	if (!found || old_size > found->high - low ||
	    low + old_size > TASK_MAP_HIGH)
		return -EFAULT;
	old = (struct mapping){ low, low + old_size, found->access, found->node,
				.offset = found->offset + (low - found->low) };

	if (flags & MREMAP_FIXED) {
		to = argument[4];
		if (to % MMU_PAGE || to > TASK_MAP_HIGH - size ||
		    (to < old.high && low < to + size))
			return -EINVAL;
	} else if (size > old_size &&
		   (low + size > TASK_MAP_HIGH ||
		    !task_is_free(task, old.high, low + size))) {
		to = flags ? task_find_room(task, size) : 0;
	}
	if (!to || (size > old_size && is_too_much(task, size, old.access)))
		return -ENOMEM;
	return remap(task, old, to, size) ? (int64_t)to : -ENOMEM;
}

int64_t serve_riscv_flush_icache(struct task *task, const uint64_t *argument)
{
	uint64_t start = argument[0], end = argument[1];

	if (argument[2] & ~(uint64_t)SYS_RISCV_FLUSH_ICACHE_LOCAL)
		return -EINVAL;
	end = smaller(end, MMU_LIMIT);
	task_note_code(task, round_down(smaller(start, end), 2), end);
	return 0;
}
