/* The system calls that change a task's address space. */
#include "lib/base/bytes.h"
#include "lib/linux/syscall.h"

#define PROT_READ 1u
#define PROT_WRITE 2u
#define PROT_EXEC 4u

#define MAP_SHARED 0x01u
#define MAP_PRIVATE 0x02u
#define MAP_TYPE 0x0fu
#define MAP_FIXED 0x10u
#define MAP_ANONYMOUS 0x20u
#define MAP_FIXED_NOREPLACE 0x100000u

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

/* Without fork, a shared anonymous mapping is the same as a private one. */
int64_t serve_mmap(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[0], flags = argument[3];
	uint64_t size = round_up(argument[1], MMU_PAGE);
	uint64_t type = flags & MAP_TYPE;

	if (argument[5] % MMU_PAGE || !argument[1] ||
	    (type != MAP_SHARED && type != MAP_PRIVATE))
		return -EINVAL;
	if (!(flags & MAP_ANONYMOUS))
		return (unsigned int)argument[4] <= STDERR ? -ENODEV : -EBADF;
	if (!size)
		return -ENOMEM;
	if (!(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)))
		address = task_find_room(task, size);
	else if (address % MMU_PAGE)
		return -EINVAL;
	if (!task_can_map(task, address, size))
		return -ENOMEM;
	if (flags & MAP_FIXED_NOREPLACE &&
	    !task_is_unmapped(task, address, size))
		return -EEXIST;
	task_map(task, address, size, access_of(argument[2]));
	return (int64_t)address;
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
	uint64_t address = argument[0], size = argument[1];

	if (address % MMU_PAGE || !size || !is_in_range(address, size))
		return -EINVAL;
	task_unmap(task, address, size);
	return 0;
}

int64_t serve_mprotect(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[0], size = argument[1];

	if (address % MMU_PAGE ||
	    argument[2] & ~(uint64_t)(PROT_READ | PROT_WRITE | PROT_EXEC))
		return -EINVAL;
	if (size && !is_in_range(address, size))
		return -ENOMEM;
	return task_protect(task, address, size, access_of(argument[2])) ?
		       0 :
		       -ENOMEM;
}

int64_t serve_riscv_flush_icache(struct task *task, const uint64_t *argument)
{
	uint64_t start = argument[0], end = argument[1];

	if (argument[2] & ~(uint64_t)SYS_RISCV_FLUSH_ICACHE_LOCAL)
		return -EINVAL;
	task_note_code(task, round_down(start, 2),
		       end > start ? end - start : 0);
	return 0;
}
