/* Writing one block of the cache: the portable part, and what each ISA provides. */
#ifndef SKIP_BLOCK_H
#define SKIP_BLOCK_H

#include "lib/skip/cache.h"

#define BLOCK_MAX_STEPS 32
#define BLOCK_MAX_SIZE 2048
#define BLOCK_MAX_EXITS (BLOCK_MAX_STEPS + 4)

struct block {
	uint32_t start; /* its offset in the cache */
	uint16_t *parcel; /* where it is being written */
	size_t count;

	struct cache *cache;
	const struct view *view;
	struct point *point; /* that is being copied */
	uint8_t steps; /* before that one */
};

/* ---- block.c ---- */

/*
 * Copies `first`, and the points after it for as long as `may_copy` allows. Sets
 * its `code`, unless it cannot be copied itself. The cache must not be full.
 */
void block_make(struct cache *cache, const struct view *view,
		struct point *first,
		bool (*may_copy)(void *context, const struct point *point),
		void *context);

static inline uint32_t block_here(const struct block *block)
{
	return block->start + 2 * (uint32_t)block->count;
}

static inline void block_put(struct block *block, uint64_t parcel)
{
	block->parcel[block->count++] = (uint16_t)parcel;
}

/* The next instruction may trap, while `scratch` is in use, unless that is 0. */
void block_may_trap(struct block *block, unsigned int scratch);

/* Puts a stub for a way on from a branch. */
void block_put_stub(struct block *block, uint64_t target);

/* The offset of the routine for the point's jump. */
uint32_t block_routine(const struct block *block);

/* Puts its struct cache_site. */
void block_put_site(struct block *block, unsigned int scratch);

/* ---- ISA/emit.c ---- */

/* In bytes: a block's first instruction, and a stub. */
extern const uint32_t emit_save_size, emit_stub_size;

/* The start of a block, whose size does not depend on `steps`. */
void emit_head(struct block *block, uint8_t steps);

/*
 * Copies the point's instruction; for a branch, with all its ways on. Returns false,
 * having put nothing, if it has to be stepped.
 */
bool emit_instruction(struct block *block);

/* In place of a stub. */
void emit_jump(struct block *block, uint32_t to);

/* Before and after a run. */
void emit_enter(struct cache_state *state, struct fwalk_regs *regs);
void emit_leave(const struct cache_state *state, struct fwalk_regs *regs);

/* ---- ISA/routines.S ---- */

extern const uint8_t routines[], routines_end[];
extern const uint8_t routine_call[], routine_return[], routine_jump[];

#endif
