/*
 * Its "chain" has checksums of the registers, and of memory that they point to or
 * once did. So two copies of it agree only if they are shown the same task.
 */
#include <fwalk.h>

#define WORDS 64
#define REMEMBERED 61

static uint64_t sum_words(const uint64_t *words, size_t count, bool swapped)
{
	uint64_t sum = 1;

	for (size_t i = 0; i < count; i++)
		sum = sum * 1021 +
		      (swapped ? __builtin_bswap64(words[i]) : words[i]);
	return sum;
}

/* 0 if it cannot be read. */
static uint64_t sum_memory(const struct fwalk_memory *memory, uint64_t address)
{
	uint64_t words[WORDS];

	if (!memory->read(memory->context, address & -sizeof(words), words,
			  sizeof(words)))
		return 0;
	return sum_words(words, WORDS, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
				const struct fwalk_regs *regs,
				struct fwalk_chain *chain)
{
	static uint64_t remembered[REMEMBERED], walks;
	uint64_t address = regs->reg[walks % FWALK_REGISTERS];
	uint64_t now = sum_memory(&target->memory, address);

	fwalk_chain_add(chain, sum_words(regs->reg, FWALK_REGISTERS, false));
	fwalk_chain_add(chain, now);
	fwalk_chain_add(chain, sum_memory(&target->memory,
					  remembered[walks % REMEMBERED]));
	if (now)
		remembered[address / 512 % REMEMBERED] = address;
	walks++;
	return FWALK_STOP_UNSTATED;
}
