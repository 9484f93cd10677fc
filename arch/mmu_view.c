/* Reading a task's memory through its page table. */
#include "arch/mmu.h"
#include "arch/units.h"

static bool read_space(void *space, uint64_t address, void *buffer, size_t size)
{
	for (size_t done = 0, span; done < size; done += span) {
		const void *at = mmu_find(space, address + done, MMU_READ);

		if (!at)
			return false;
		span = smaller(size - done,
			       MMU_PAGE - (address + done) % MMU_PAGE);
		memcpy((uint8_t *)buffer + done, at, span);
	}
	return true;
}

static bool allows(void *space, uint64_t address, unsigned int flag)
{
	return mmu_find(space, address, flag == PF_X ? MMU_EXECUTE : MMU_WRITE);
}

struct view mmu_view(struct mmu_space *space, const struct fwalk_regs *regs)
{
	return (struct view){ .regs = regs,
			      .memory = { .read = read_space,
					  .context = space },
			      .has_zcmp = context_has_zcmp(),
			      .allows = allows };
}
