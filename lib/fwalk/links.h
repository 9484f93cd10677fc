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

/*
 * Is the caller in the link register, and not on the stack? True only if the
 * code shows it. `saved` is the first return address that the links give, and
 * `call_length` the size of the ISA's direct call.
 */
bool fwalk_links_miss_caller(const struct fwalk_memory *memory,
			     const struct fwalk_regs *regs,
			     unsigned int call_length, uint64_t saved);

#define LINKS_GO_ON FWALK_STOP_COUNT

/* Appends a return address that no link leads to. */
static inline enum fwalk_stop links_append(struct fwalk_chain *chain,
					   uint64_t address)
{
	if (!links_is_address(address))
		return FWALK_STOP_BAD_ADDRESS;
	if (chain->count == chain->capacity)
		return FWALK_STOP_FULL;
	chain->entry[chain->count++] = address;
	return LINKS_GO_ON;
}

/* Appends the return addresses from `link` outward. */
static inline enum fwalk_stop
links_follow(const struct fwalk_memory *memory, struct links_layout layout,
	     struct links_range range, uint64_t link, struct fwalk_chain *chain)
{
	uint64_t *out = chain->entry + chain->count;
	uintptr_t bias = memory_bias(memory);

	for (size_t room = chain->capacity - chain->count; room; room--) {
		uint64_t address;

		if (!links_usable(layout, range, link))
			break;
		address = links_load(bias, link, layout.address);
		if (!links_is_address(address))
			break;
		*out++ = address;
		range.least = link + 1;
		link = links_load(bias, link, layout.next);
	}
	chain->count = (size_t)(out - chain->entry);

	if (!links_usable(layout, range, link))
		return links_refusal(memory, layout, range, link);
	if (!links_is_address(links_load(bias, link, layout.address)))
		return FWALK_STOP_BAD_ADDRESS;
	return FWALK_STOP_FULL;
}

#endif
