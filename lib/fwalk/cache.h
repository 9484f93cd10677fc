/*
 * The cache of fwalk_exact.
 *
 * Nearly every frame but the innermost is plain: it has a fixed size, and the
 * return address in a slot. A line holds that size under the return address as
 * the task sees it, so a frame costs the same whichever module it is in.
 *
 * Lines come in pairs, and a new entry pushes the first of its pair to the second.
 * Else two addresses of one chain could evict each other at every sample.
 */
#ifndef FWALK_CACHE_H
#define FWALK_CACHE_H

#include "lookup.h"

/*
 * A line's `frame` is the frame's size, `fp` is the rule's `link`, and `ra` is 0.
 * If the return address is not in its usual slot, `ra` is its offset from the CFA
 * and `frame` has this added. So it fails the bounds check, and usual frames need
 * no test of their own. The outermost function's `frame` is this alone.
 */
#define LINE_UNUSUAL PLAIN_SIZE_LIMIT

#define likely(condition) __builtin_expect_with_probability(condition, 1, 0.99)
#define unlikely(condition) \
	__builtin_expect_with_probability(condition, 0, 0.99)

/* The cache takes these on trust, so a walk without one must do so too. */
static inline bool is_cacheable(unsigned int kind)
{
	return likely(kind == RULE_PLAIN) || kind == RULE_END;
}

/* The first of the two lines that can hold this address. */
static inline struct fwalk_cache_line *cache_line(struct fwalk_cache *cache,
						  uint64_t address)
{
	/* This is line[address / 4 % (LINES / 2) * 2], in fewer instructions. */
	uint64_t index2 = address & (2 * FWALK_CACHE_LINES - 4);

	return (void *)((char *)cache + index2 * (sizeof(cache->line[0]) / 2));
}

/*
 * The highest place in the window that a CFA above `sp` may have. Even a window of
 * many gigabytes must have no room for LINE_UNUSUAL.
 */
static inline uintptr_t cache_limit(const struct fwalk_memory *memory,
				    uint64_t sp)
{
	return memory_bias(memory) + (memory->high - sp < LINE_UNUSUAL ?
					      memory->high :
					      sp + LINE_UNUSUAL - 1);
}

/* Signed, for a window so high that a sum wraps. */
static inline bool cache_fits(uintptr_t cfa, uintptr_t limit)
{
	return (intptr_t)cfa <= (intptr_t)limit;
}

/* Fills cache_line(). `shape` is cacheable, and `offset` is its rule's whole one. */
static inline void cache_fill(struct fwalk_cache_line *line, uint64_t address,
			      const struct rule *shape, int32_t offset)
{
	line[1] = line[0];
	line->address = address;
	line->frame = (int32_t)((uint32_t)offset - ISA_CFA_BIAS);
	line->ra = 0;
	line->fp = STORED(shape->link);
	if (unlikely(shape->kind != RULE_PLAIN)) {
		line->frame = LINE_UNUSUAL;
	} else if (unlikely(STORED(shape->ra) !=
			    (ISA_USUAL_RA_SLOT | PLACE_AT_CFA))) {
		line->frame += LINE_UNUSUAL;
		line->ra = place_offset(STORED(shape->ra));
	}
}

#endif
