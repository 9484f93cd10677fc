/* A note for each word of a task's stacks: who wrote it, and as what. */
#ifndef LEDGER_H
#define LEDGER_H

#include "lib/log/explain_format.h"
#include "lib/task/task.h"

#define LEDGER_WORD UINT64_C(8)
#define LEDGER_BUCKETS 16384

struct ledger_note {
	uint64_t value; /* when it was last looked at */
	uint64_t owner;
	uint64_t writer;
	uint64_t step; /* at which it was written */
	uint32_t flags; /* EXPLAIN_WRITTEN and so on */
	bool below_sp; /* it was written before its frame was made */
	bool by_sp; /* its address was counted from sp */
	bool unlogged; /* the host has an older note */
	/* The tracker's record of a call that began with sp here, or NULL. */
	struct tracker_call *call;
};

struct ledger {
	const struct task *task;
	uint64_t gaps; /* how often the task has run unwatched */
	struct ledger_block *bucket[LEDGER_BUCKETS];
};

/* The note for the word that holds `address`. A new one says "unwritten". */
struct ledger_note *ledger_note(struct ledger *ledger, uint64_t address);

/* NULL if there is none yet. */
struct ledger_note *ledger_find(struct ledger *ledger, uint64_t address);

/* Brings the word's `value` up to date. Returns the bytes that differed. */
uint32_t ledger_refresh(struct ledger *ledger, uint64_t address);

/* [low, high) has become part of a frame of `owner`: all there is stale. */
void ledger_allocate(struct ledger *ledger, uint64_t low, uint64_t high,
		     uint64_t owner);

static inline void ledger_set_flags(struct ledger_note *note, uint32_t flags)
{
	note->unlogged |= note->flags != flags;
	note->flags = flags;
}

#endif
