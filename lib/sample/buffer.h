/*
 * The sample buffer. Walkers write their chains straight into it, and it is
 * drained into the log whenever another sample might not fit. No task runs
 * meanwhile, so its size is fixed and yet no sample has to be dropped.
 */
#ifndef BUFFER_H
#define BUFFER_H

#include "lib/task/task.h"

/* perf's context markers. A chain has both, or neither. */
#define BUFFER_MARK_KERNEL ((uint64_t)-128)
#define BUFFER_MARK_USER ((uint64_t)-512)
#define BUFFER_MARKS 2

/* The kernel_stop of a sample that has no supervisor chain. */
#define BUFFER_IN_USER FWALK_STOP_COUNT

struct buffer_slot {
	const struct task *task;
	uint64_t number;
	uint64_t layout;
	int thread;
	enum fwalk_stop kernel_stop;
	struct fwalk_sample sample;
	uint64_t entry[];
};

struct buffer {
	struct buffer_slot *first;
	struct buffer_slot *next;
	struct buffer_slot *last; /* the last place with room for any chain */
	size_t max_stack;
	uint64_t *pack; /* NULL if each sample gets a record of its own */
	uint64_t *stack; /* NULL unless each sample gets a snapshot */
	size_t stack_words;
	uint64_t logged;
	uint64_t drain_cost; /* instructions */
};

void buffer_init(struct buffer *buffer, size_t max_stack, bool packed);

/* Each sample will come after its task's registers, and up to `size` bytes of its stack. */
void buffer_add_snapshots(struct buffer *buffer, size_t size);

void buffer_drain(struct buffer *buffer);

/* The place for sample `number`. Fill it in, then call buffer_commit(). */
static inline struct buffer_slot *
buffer_reserve(struct buffer *buffer, const struct task *task, uint64_t number)
{
	struct buffer_slot *slot = buffer->next;

	slot->task = task;
	slot->number = number;
	slot->layout = task->view.module_version;
	slot->thread = task->thread->id;
	slot->kernel_stop = BUFFER_IN_USER;
	slot->sample.chain.entry = slot->entry;
	slot->sample.chain.capacity = buffer->max_stack;
	return slot;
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
