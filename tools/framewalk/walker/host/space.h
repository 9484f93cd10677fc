/*
 * The host's copy of a task's memory. As in the firmware, a mapping says what its
 * addresses hold at first, and only a page that has been written takes room.
 */
#pragma once

#include "base/array.h"
#include "base/intern.h"

struct space_mapping {
	uint64_t low, high;
	bool readable;
	const struct buffer *file; /* NULL for zeros */
	uint64_t offset; /* of `low` in that file */
};

/* Start with it zeroed. */
struct space {
	ARRAY(struct space_mapping) mappings; /* the lowest first */
	struct intern pages; /* by address; the value is the bytes, or 0 */
	size_t page_count;
	/* The first thread's stack is one array, and not among the pages. */
	uint64_t stack_low, stack_high;
	uint8_t *stack;
};

/* NULL if no mapping holds the address. */
const struct space_mapping *space_mapping_at(const struct space *space,
					     uint64_t address);

/* Returns false unless the task could read all of it. It fits struct fwalk_memory. */
bool space_read(void *space, uint64_t address, void *buffer, size_t size);

/* The bytes must lie in one page. Returns false unless a task could have that page. */
bool space_write(struct space *space, uint64_t address, const void *bytes,
		 size_t size);

/* These take whole pages. The first gives them back what their mappings hold. */
void space_empty(struct space *space, uint64_t low, uint64_t high);
void space_move(struct space *space, uint64_t low, uint64_t high, uint64_t to);

void space_free(struct space *space);
