/*
 * Follows frame pointers or the backchain. With -DDIRECT it loads from the task's
 * addresses as a firmware unwinder would, and with -DWRITES it stores there too.
 */
#include <fwalk.h>

#ifdef __riscv
#define LINK 8
#define SAVED_LINK (-16)
#define SAVED_PC(link, next) ((link)-8)
#else
#define LINK 15
#define SAVED_LINK 0
#define SAVED_PC(link, next) ((next) + 112)
#endif

static bool load(const struct fwalk_memory *memory, uint64_t address,
		 uint64_t *word)
{
	if (address % 8 || address < memory->low || address >= memory->high)
		return false;
#ifdef DIRECT
	*word = *(uint64_t *)address;
#ifdef WRITES
	*(uint64_t *)address = 0;
#endif
	return true;
#else
	return fwalk_read(memory, address, word);
#endif
}

enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
				const struct fwalk_regs *regs,
				struct fwalk_chain *chain)
{
	uint64_t link = regs->reg[LINK], pc = regs->pc, next;

	for (; fwalk_chain_add(chain, pc); link = next)
		if (!load(&target->memory, link + (uint64_t)SAVED_LINK,
			  &next) ||
		    !load(&target->memory, SAVED_PC(link, next), &pc))
			return FWALK_STOP_UNREADABLE;
	return FWALK_STOP_FULL;
}
