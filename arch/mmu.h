/*
 * Address spaces. The supervisor sees all memory at its physical address, so it
 * reaches a task's memory by looking the page up, and can never fault on it.
 */
#ifndef MMU_H
#define MMU_H

#include "cpu.h"
#include "lib/elf/view.h"

#define MMU_PAGE UINT64_C(4096)

/* Tasks' addresses are below this on both ISAs: it is Sv39's lower half. */
#define MMU_LIMIT (UINT64_C(1) << 38)

/*
 * From MMU_APART, which is far above that, mmu_map() can show user mode this much
 * memory that is not the task's own. Nothing else here finds it.
 */
#define MMU_APART CPU_APART
#define MMU_APART_SIZE (UINT64_C(64) << 20)

#define MMU_READ 1u
#define MMU_WRITE 2u
#define MMU_EXECUTE 4u

struct mmu_space {
	uint64_t *root;
	/* s390x: do without execution protection, as machines before z14 must. */
	bool unprotected;
};

/* The supervisor needs the physical addresses [low, high) in every space. */
void mmu_init(uint64_t low, uint64_t high);

void mmu_create(struct mmu_space *space);

/*
 * Shows `page` at `address`, in place of what was there. With an `access` of 0 the
 * page is mapped but closed, and a NULL page unmaps the address. Returns false if
 * the supervisor needs that address for itself.
 */
bool mmu_map(struct mmu_space *space, uint64_t address, void *page,
	     unsigned int access);

/* The page that is mapped at `address`, whatever its access, or NULL. */
void *mmu_page(const struct mmu_space *space, uint64_t address);

/* The first page of [address, end) that is mapped, or `end` or more. */
uint64_t mmu_next_page(const struct mmu_space *space, uint64_t address,
		       uint64_t end);

#define mmu_each_page(at, space, low, high)                                 \
	for (uint64_t(at) = mmu_next_page(space, low, high); (at) < (high); \
	     (at) = mmu_next_page(space, (at) + MMU_PAGE, high))

/* Whether the supervisor needs none of the addresses [low, high). */
bool mmu_is_for_tasks(uint64_t low, uint64_t high);

/* Where the task's byte is, or NULL if the task may not access it so. */
void *mmu_find(const struct mmu_space *space, uint64_t address,
	       unsigned int access);

/* All the ways in which the task may access it. */
static inline unsigned int mmu_access(const struct mmu_space *space,
				      uint64_t address)
{
	return (mmu_find(space, address, MMU_READ) ? MMU_READ : 0) |
	       (mmu_find(space, address, MMU_WRITE) ? MMU_WRITE : 0) |
	       (mmu_find(space, address, MMU_EXECUTE) ? MMU_EXECUTE : 0);
}

/* Reading `space` as the task would. The caller adds the stack and the modules. */
struct view mmu_view(struct mmu_space *space, const struct fwalk_regs *regs);

/* Makes user contexts run in `space`. Call it again after mmu_map(). */
void mmu_activate(const struct mmu_space *space);

/*
 * A fence is a page of RAM on which even the supervisor faults, to catch code
 * that runs past the end of a buffer. The page is lost for good.
 */
void mmu_add_fence(void *page);

/*
 * Fences, and the page at address 0, are sure to fault only between these two
 * calls. Only inside context_call(), after mmu_add_fence(). A trap lowers them.
 */
void mmu_raise_fences(void);
void mmu_lower_fences(void);

#endif
