/*
 * The cache's memory, which the supervisor shares with the copied code. The task has
 * it at MMU_APART. These are offsets from there, for C and for ISA/routines.S.
 */
#ifndef SKIP_LAYOUT_H
#define SKIP_LAYOUT_H

/* struct cache_state */
#define STATE_BUDGET 0
#define STATE_COUNTED 8
#define STATE_TARGET 16
#define STATE_SITE 24
#define STATE_TOP 32
#define STATE_SCRATCH 40
#define STATE_BASE 48
#define STATE_JUMPED_TO 56
#define STATE_SAVED 64
#define STATE_STEPS 96
#define CACHE_MODULES 240 /* so that riscv64 reaches all in 12 bits */

/* struct cache_call, as a stack */
#define CACHE_CALLS 0x1000
#define CALL_SITE 0
#define CALL_SP 8
#define CALL_FRAME 16
#define CALL_LINK 24
#define CALL_SIZE 32

/*
 * struct cache_edge, as a hash table. A search starts at the low 16 bits of
 * target / 2 + tag, and goes up to the first empty entry. The last stays empty.
 */
#define CACHE_EDGES 0x21000
#define EDGE_TARGET 0
#define EDGE_TAG 8
#define EDGE_CODE 12
#define EDGE_SIZE 16

/* The routines, and then the blocks. Only this part is executable. */
#define CACHE_CODE 0x122000

/* struct cache_site, which follows each jump to a routine */
#define SITE_BACK 0
#define SITE_TAG 8
#define SITE_COUNTER 12

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

struct cache_state {
	uint64_t budget; /* the steps that may still run. A block takes its own first */
	uint64_t counted; /* the budget when `steps` was last added to */
	uint64_t target; /* of the latest jump through a routine */
	uint64_t site; /* and the address of its struct cache_site */
	uint64_t top; /* the offset past the newest call */
	uint64_t scratch; /* the task's value of the register that is in use */
	uint64_t base; /* riscv64: its tp */
	uint64_t jumped_to; /* as struct shadow has it */
	uint64_t saved[4]; /* the routines' registers */
	uint64_t steps[CACHE_MODULES];
};

/* A call that has not returned, with the registers that it left. */
struct cache_call {
	uint64_t site, sp, frame, link;
};

/*
 * A way that the truth has followed plainly: from the point with this tag, to this
 * address. The way back from a call has the call's tag plus 1.
 */
struct cache_edge {
	uint64_t target;
	uint32_t tag;
	uint32_t code; /* past the block's first instruction, which saves `scratch` */
};

struct cache_site {
	uint64_t back; /* the address after the original instruction */
	uint32_t tag;
	uint32_t counter; /* the offset of its module's `steps` */
};

_Static_assert(offsetof(struct cache_state, saved) == STATE_SAVED &&
		       offsetof(struct cache_state, steps) == STATE_STEPS &&
		       sizeof(struct cache_call) == CALL_SIZE &&
		       sizeof(struct cache_edge) == EDGE_SIZE,
	       "the offsets above");

#endif
#endif
