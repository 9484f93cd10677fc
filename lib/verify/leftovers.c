#include "lib/verify/leftovers.h"

void leftovers_follow(struct leftovers *leftovers, const struct truth *truth,
		      uint64_t step)
{
	const struct store *store = &truth->next.branch.store;
	struct leftover done = leftovers->pending;

	for (unsigned int i = 0; i < leftovers->pending_count; i++) {
		leftovers->word[done.address / 8 % LEFTOVER_WORDS] = done;
		done.address += 8;
	}
	/* The truth decodes only the first two registers of a cm.push. */
	if (step != leftovers->next_step || store->stride > 1)
		leftovers->gap = truth->shadow.serial;
	leftovers->next_step = step + 1;
	leftovers->pending_count = store->count;
	leftovers->pending =
		(struct leftover){ truth->view->regs->reg[store->base] +
					   (uint64_t)store->offset,
				   truth->shadow.serial };
}

bool leftovers_has(const struct leftovers *leftovers, uint64_t address,
		   uint64_t serial)
{
	struct leftover word = leftovers->word[address / 8 % LEFTOVER_WORDS];

	return serial > leftovers->gap && word.address == address &&
	       word.time < serial;
}
