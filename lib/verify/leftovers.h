/*
 * Earlier calls have left copies of the callee-saved registers all over the stack, so
 * a rule that names the wrong word often gives the right value. This notes when each
 * word was last stored, to tell such a leftover from a word that was saved now.
 */
#ifndef VERIFY_LEFTOVERS_H
#define VERIFY_LEFTOVERS_H

#include "lib/truth/truth.h"

#define LEFTOVER_WORDS 4096

/* Start with it zeroed. Times are the shadow stack's serials. */
struct leftovers {
	struct leftover {
		uint64_t address, time;
	} word[LEFTOVER_WORDS];
	uint64_t next_step;
	uint64_t gap; /* the last time at which a store may have gone unseen */
	struct leftover pending; /* the store that is about to run */
	unsigned int pending_count;
};

/* Call it at each step that is not skipped. */
void leftovers_follow(struct leftovers *leftovers, const struct truth *truth,
		      uint64_t step);

/* Whether the word was surely stored before the call of that serial began. */
bool leftovers_has(const struct leftovers *leftovers, uint64_t address,
		   uint64_t serial);

#endif
