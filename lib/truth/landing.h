/* Where a jump has gone that is neither a plain return nor within its frame. */
#ifndef LANDING_H
#define LANDING_H

#include "lib/truth/shadow_stacks.h"

/* No stack is smaller. A new one cannot begin this close above a frame's sp. */
#define LEAST_STACK 256

/* How well an arrival fits the frame that made an entry, from worst to best. */
enum fit {
	FIT_NONE,
	FIT_BETWEEN, /* sp is inside the frame, but pc may not be in its function */
	FIT_INSIDE, /* sp is inside the frame, and pc in its function: alloca */
	FIT_SP, /* sp is the frame's own, but pc may be in a part such as f.cold */
	FIT_FRAME, /* sp is the frame's own, and pc in its function: longjmp */
	FIT_RETURN, /* the entry's very address and sp: a coroutine resumes */
};

struct landing {
	enum fit fit;
	size_t first; /* the newest entry of its stack */
	size_t entry;
};

/* The frame, on any stack, that fits this pc and sp best. */
struct landing landing_find(const struct shadow *shadow, uint64_t pc,
			    uint64_t sp);

/* Whether a coroutine waits in that frame, to be resumed by code that is in it too. */
bool landing_is_waiting(const struct shadow *shadow, struct landing landing);

/*
 * Goes on in that frame; or on a stack that the program has moved; or on a new
 * one. The newest entry must be a SHADOW_SWITCH. Returns as shadow_follow().
 */
const char *landing_go(struct shadow *shadow, uint64_t pc, uint64_t sp,
		       uint64_t link);

#endif
