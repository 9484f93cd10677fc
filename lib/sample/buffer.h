/*
 * The sample buffer. Walkers write their chains straight into it, and it is
 * drained into the log whenever another sample might not fit.
 */
#ifndef BUFFER_H
#define BUFFER_H

#include "lib/fwalk/fwalk.h"

struct buffer_slot {
	uint64_t number;
	struct fwalk_sample sample;
	uint64_t entry[];
};

struct buffer {
	struct buffer_slot *first;
	struct buffer_slot *next;
	struct buffer_slot *last; /* the last place with room for any chain */
	size_t max_stack;
	uint64_t logged;
	uint64_t drain_cost; /* instructions */
};

void buffer_init(struct buffer *buffer, size_t max_stack);
void buffer_drain(struct buffer *buffer);

/* The place for sample `number`. Fill it in, then call buffer_commit(). */
static inline struct fwalk_sample *buffer_reserve(struct buffer *buffer,
						  uint64_t number)
{
	struct buffer_slot *slot = buffer->next;

	slot->number = number;
	slot->sample.chain.entry = slot->entry;
	slot->sample.chain.capacity = buffer->max_stack;
	return &slot->sample;
}

static inline struct buffer_slot *buffer_after(struct buffer_slot *slot)
{
	return (struct buffer_slot *)&slot->entry[slot->sample.chain.count];
}

static inline void buffer_commit(struct buffer *buffer)
{
	buffer->next = buffer_after(buffer->next);
	if (buffer->next > buffer->last)
		buffer_drain(buffer);
}

#endif
