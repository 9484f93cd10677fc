/*
 * The shim: what a user-stack walker may expect of the rest of Linux. It takes
 * the place of every <linux/...> header. The names are the kernel's; behind
 * them are one task, no locks and no console.
 */
#ifndef SHIM_KERNEL_H
#define SHIM_KERNEL_H

#include <fwalk.h>

#include "macros.h"

#define __KERNEL__ 1
#define CONFIG_64BIT 1
#define CONFIG_MMU 1
#define CONFIG_FRAME_POINTER 1
#define CONFIG_PERF_EVENTS 1
#define CONFIG_STACKTRACE 1
#define CONFIG_ARCH_STACKWALK 1
#define CONFIG_USER_STACKTRACE_SUPPORT 1
#define CONFIG_HAVE_EFFICIENT_UNALIGNED_ACCESS 1

#define EPERM 1
#define ENOENT 2
#define EIO 5
#define E2BIG 7
#define EAGAIN 11
#define ENOMEM 12
#define EFAULT 14
#define EEXIST 17
#define EINVAL 22
#define ENOSPC 28
#define ERANGE 34
#define ENOSYS 38
#define ELOOP 40
#define EOPNOTSUPP 95

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *a, const void *b, size_t size);

#include "heap.h"

/* ---- The task ---- */

#define PAGE_SHIFT 12
#define PAGE_SIZE (1UL << PAGE_SHIFT)
#define PAGE_MASK (~(PAGE_SIZE - 1))
#define PAGE_ALIGN(address) ALIGN(address, PAGE_SIZE)
#define offset_in_page(address) ((unsigned long)(address) % PAGE_SIZE)
#define THREAD_SIZE (4 * PAGE_SIZE)
#define TASK_SIZE ((unsigned long)shim_target->address_limit)
#define TASK_SIZE_MAX TASK_SIZE
#define TASK_SIZE_OF(task) TASK_SIZE
#define STACK_TOP ((unsigned long)shim_target->memory.high)
#define RLIMIT_STACK 3
#define PF_EXITING 0x4
#define PF_KTHREAD 0x200000

#define VM_READ 0x1
#define VM_WRITE 0x2
#define VM_EXEC 0x4
#define VM_GROWSDOWN 0x100

struct vm_area_struct {
	unsigned long vm_start, vm_end, vm_flags;
	struct fwalk_region shim_contents; /* in its file */
};

struct mm_struct {
	struct {
		void *vdso; /* riscv */
		unsigned long vdso_base, asce_limit; /* s390 */
	} context;
	unsigned long start_code, end_code, start_stack, task_size;
	struct maple_tree sframe_mt, eh_frame_mt;
	int map_count;
	/* The stack, and then the segments of each file. */
	struct vm_area_struct *shim_areas;
};

/* s390 keeps f0 to f15 in the high halves of the first 16 vector registers. */
struct fpu {
	struct {
		u64 high, low;
	} vxrs[32];
};

struct task_struct {
	struct mm_struct *mm;
	struct uprobe_task *utask; /* always NULL */
	struct {
		struct fpu ufpu;
	} thread;
	unsigned int flags;
	int pid;
	char comm[16];
};

struct pt_regs;

/* adapter.c sets these for each walk. */
static const struct fwalk_target *shim_target;
static struct pt_regs *shim_regs;
static struct task_struct *current;

static const unsigned long mmap_min_addr = 4096;

#define current_pt_regs() shim_regs
#define task_pt_regs(task) shim_regs
#define current_user_stack_pointer() user_stack_pointer(shim_regs)
#define is_compat_task() false
#define test_thread_flag(flag) false
#define perf_guest_state() 0
#define in_nmi() false
#define __kernel_text_address(address) false
#define vdso_text_size() (shim_target->vdso_high - shim_target->vdso_low)
#define vdso_size() vdso_text_size()
#define rlimit(which) (shim_target->memory.high - shim_target->memory.low)

/* The first area that ends after `address`. */
static inline struct vm_area_struct *find_vma(struct mm_struct *mm,
					      unsigned long address)
{
	struct vm_area_struct *first = NULL, *area = mm->shim_areas;

	for (; area < mm->shim_areas + mm->map_count; area++)
		if (address < area->vm_end &&
		    (!first || area->vm_end < first->vm_end))
			first = area;
	return first;
}

static inline struct vm_area_struct *vma_lookup(struct mm_struct *mm,
						unsigned long address)
{
	struct vm_area_struct *area = find_vma(mm, address);

	return area && address >= area->vm_start ? area : NULL;
}

/* ---- Reading its memory ---- */

/* Returns how many bytes were not copied: all of them, or none. */
static inline unsigned long shim_copy(void *to, const volatile void *from,
				      unsigned long size)
{
	const struct fwalk_memory *memory = &shim_target->memory;

	if (memory->read(memory->context, (uintptr_t)from, to, size))
		return 0;
	memset(to, 0, size);
	return size;
}

static inline bool shim_in_task(unsigned long address, unsigned long size)
{
	return size <= TASK_SIZE && address <= TASK_SIZE - size;
}

#define access_ok(at, size) shim_in_task((unsigned long)(at), size)
#define __access_ok access_ok
#define untagged_addr(address) (address)

#define copy_from_user shim_copy
#define _copy_from_user shim_copy
#define __copy_from_user shim_copy
#define __copy_from_user_inatomic shim_copy
#define raw_copy_from_user shim_copy
#define copy_from_user_nmi shim_copy
#define copy_from_user_nofault(to, from, size) \
	(shim_copy(to, from, size) ? -EFAULT : 0)

#define get_user(variable, at)                                            \
	({                                                                \
		__typeof__(((void)0, *(at))) shim_value;                  \
		long shim_error = copy_from_user_nofault(&shim_value, at, \
							 sizeof(*(at)));  \
		(variable) = shim_value;                                  \
		shim_error;                                               \
	})
#define __get_user get_user
#define unsafe_get_user(variable, at, label) \
	do {                                 \
		if (get_user(variable, at))  \
			goto label;          \
	} while (0)
#define unsafe_copy_from_user(to, from, size, label) \
	do {                                         \
		if (shim_copy(to, from, size))       \
			goto label;                  \
	} while (0)
#define user_access_begin access_ok
#define user_read_access_begin access_ok
#define scoped_user_read_access_size(at, size, label) \
	if (!access_ok(at, size))                     \
		goto label;                           \
	else                                          \
		scoped_guard()
#define scoped_user_read_access(at, label) \
	scoped_user_read_access_size(at, sizeof(*(at)), label)

/* ---- Signal frames ---- */

typedef struct {
	unsigned long sig[1];
} sigset_t;

typedef struct sigaltstack {
	void *ss_sp;
	int ss_flags;
	size_t ss_size;
} stack_t;

typedef struct siginfo {
	unsigned long shim_words[16];
} siginfo_t;

/* The offset of the vDSO's code, which starts with the trampolines. */
static unsigned long shim_vdso_code;

/* ---- Handing over addresses ---- */

typedef bool (*stack_trace_consume_fn)(void *cookie, unsigned long address);

#define PERF_MAX_STACK_DEPTH 127
#define sysctl_perf_event_max_stack PERF_MAX_STACK_DEPTH

struct perf_callchain_entry_ctx {
	u32 max_stack, nr;
	struct fwalk_chain *chain;
};

static inline int perf_callchain_store(struct perf_callchain_entry_ctx *entry,
				       u64 address)
{
	if (!fwalk_chain_add(entry->chain, address))
		return -1;
	entry->nr++;
	return 0;
}

/* ---- What has no effect here ---- */

#define SHIM_NOTHING(...) ((void)0)
#define pagefault_disable SHIM_NOTHING
#define pagefault_enable SHIM_NOTHING
#define user_access_end SHIM_NOTHING
#define user_read_access_end SHIM_NOTHING
#define preempt_disable SHIM_NOTHING
#define preempt_enable SHIM_NOTHING
#define rcu_read_lock SHIM_NOTHING
#define rcu_read_unlock SHIM_NOTHING
#define mmap_read_lock SHIM_NOTHING
#define mmap_read_unlock SHIM_NOTHING
#define mtree_lock SHIM_NOTHING
#define mtree_unlock SHIM_NOTHING
#define might_fault SHIM_NOTHING
#define might_sleep SHIM_NOTHING
#define mmap_read_trylock(mm) true
#define nmi_uaccess_okay() true
#define guard(kind) SHIM_NOTHING
/* A loop, as in Linux: `break` leaves only the guard. */
#define scoped_guard(...) \
	for (bool shim_once = true; shim_once; shim_once = false)
#define printk SHIM_NOTHING
#define printk_ratelimited SHIM_NOTHING
#define trace_printk SHIM_NOTHING
#define no_printk SHIM_NOTHING
#define pr_debug SHIM_NOTHING
#define pr_debug_once SHIM_NOTHING
#define pr_devel SHIM_NOTHING
#define pr_info SHIM_NOTHING
#define pr_info_once SHIM_NOTHING
#define pr_notice SHIM_NOTHING
#define pr_warn SHIM_NOTHING
#define pr_warn_once SHIM_NOTHING
#define pr_warn_ratelimited SHIM_NOTHING
#define pr_err SHIM_NOTHING
#define pr_err_ratelimited SHIM_NOTHING
#define pr_info_ratelimited SHIM_NOTHING
#define pr_debug_ratelimited SHIM_NOTHING
#define pr_cont SHIM_NOTHING
#define WARN(condition, ...) ({ !!(condition); })
#define WARN_ON WARN
#define WARN_ONCE WARN
#define WARN_ON_ONCE WARN

/*
 * The tree's <asm/ptrace.h> may define these as functions, so ours cannot be
 * macros. With __extension__, ours gives way to the tree's: see slice.h.
 */
#define SHIM_REGISTER(name, member)                     \
	__extension__ static inline unsigned long name( \
		const struct pt_regs *regs)             \
	{                                               \
		return regs->member;                    \
	}

static inline bool user_mode(const struct pt_regs *regs)
{
	return true;
}

/* These give the verdict "crashed". */
#define BUG() __builtin_trap()
#define BUG_ON(condition) ((condition) ? BUG() : (void)0)

#endif
