/*
 * The loop of fwalk_frame. On both ISAs a link leads to a place on the stack
 * that holds a return address and the next link; only the offsets differ.
 */
#ifndef FWALK_LINKS_H
#define FWALK_LINKS_H

#include "memory.h"

/* Offsets are from the address that a link holds. */
struct links_layout {
	int next; /* where the next link is */
	int address; /* where the return address is */
	unsigned int alignment;
};

/* Links from `least` to `most` can be read through, if they are aligned. */
struct links_range {
	uint64_t least;
	uint64_t most;
};

static inline bool links_usable(struct links_layout layout,
				struct links_range range, uint64_t link)
{
	return link >= range.least && link <= range.most &&
	       link % layout.alignment == 0;
}

/* Why a link is not usable. Start-up code ends the chain with a zero. */
static inline enum fwalk_stop links_refusal(const struct fwalk_memory *memory,
					    struct links_layout layout,
					    struct links_range range,
					    uint64_t link)
{
	if (!link)
		return FWALK_STOP_END;
	if (link < memory->low || link > range.most)
		return FWALK_STOP_OFF_STACK;
	if (link % layout.alignment)
		return FWALK_STOP_MISALIGNED;
	return FWALK_STOP_BACKWARD;
}

static inline uint64_t links_load(uintptr_t bias, uint64_t link, int offset)
{
	return memory_load(bias + link + (uintptr_t)offset);
}

/* Instructions are 2-byte aligned on both ISAs. */
static inline bool links_is_address(uint64_t address)
{
	return address && address % 2 == 0;
}

/* Appends the return addresses from `link` outward. */
static inline enum fwalk_stop
links_follow(const struct fwalk_memory *memory, struct links_layout layout,
	     struct links_range range, uint64_t link, struct fwalk_chain *chain)
{
	uint64_t *out = chain->entry + chain->count;
	uint64_t *end = chain->entry + chain->capacity;
	uintptr_t bias = memory_bias(memory);
	enum fwalk_stop stop;

	for (;;) {
		uint64_t address;

		if (!links_usable(layout, range, link)) {
			stop = links_refusal(memory, layout, range, link);
			break;
		}
		address = links_load(bias, link, layout.address);
		if (!links_is_address(address)) {
			stop = FWALK_STOP_BAD_ADDRESS;
			break;
		}
		if (out == end) {
			stop = FWALK_STOP_FULL;
			break;
		}
		*out++ = address;
		range.least = link + 1;
		link = links_load(bias, link, layout.next);
	}
	chain->count = (size_t)(out - chain->entry);
	return stop;
}

#endif
