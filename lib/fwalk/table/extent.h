/* How far a function reaches. Without a symbol, that has to be worked out. */
#ifndef FWALK_EXTENT_H
#define FWALK_EXTENT_H

#include "flow.h"

struct extent {
	uint64_t end; /* the next function that is known begins here */
	uint64_t sure_end; /* the function's last block that has its frame */
	unsigned int blocks_seen;
};

void fwalk_extent_open(struct extent *extent, struct flow *flow);

/* Is an address below `end` surely the function's, by the blocks so far? */
bool fwalk_extent_holds(struct extent *extent, const struct flow *flow,
			uint64_t address);

/* Does code that a pointer leads to start with a prologue? */
bool fwalk_extent_is_prologue(const struct flow *flow, uint64_t address);

/* If not sure: does it look more like a label of the function than like another? */
bool fwalk_extent_may_hold(struct flow *flow, uint64_t address);

#endif
