/* Random registers and memory for the walkers. */
#ifndef FUZZ_STATE_H
#define FUZZ_STATE_H

#include "exercise.h"

/* One random task. */
struct state {
	struct exercise *exercise;
	const struct fwalk_region *code;
	struct fwalk_target target;
	struct fwalk_regs regs;
	size_t capacity;
	uint64_t elsewhere; /* seeds all memory that is not code or stack */
	size_t reads_left;
};

/* A word that is as likely to pass a walker's checks as to fail them. */
uint64_t state_plausible(const struct state *state, uint64_t *seed,
			 uint64_t near);

/* Returns the stack's words, for the caller to free. */
uint64_t *state_draw(struct state *state, uint64_t *seed);

void state_allow_reads(struct state *state, size_t entries);

struct fwalk_chain state_new_chain(const struct state *state);

void state_check_chain(const struct state *state,
		       const struct fwalk_chain *chain, enum fwalk_stop stop);

#endif
