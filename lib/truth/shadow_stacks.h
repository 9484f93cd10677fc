/* What the shadow stack's own files share: pushing and popping, and going to another stack. */
#ifndef SHADOW_STACKS_H
#define SHADOW_STACKS_H

#include "lib/truth/shadow.h"

static inline struct shadow_call *shadow_newest(const struct shadow *shadow)
{
	return &shadow->call[shadow->top];
}

/* Counts an entry into (+1) or out of (-1) the running stack's totals. */
static inline void shadow_count(struct shadow *shadow, size_t i, int change)
{
	shadow->census.tally[census_hash(shadow->address[i])] +=
		(uint32_t)change;
	if (shadow->call[i].kind == SHADOW_SWITCH ||
	    shadow->call[i].switching || shadow->call[i].overwritten)
		shadow->switches += (size_t)change;
	if (shadow->call[i].kind == SHADOW_HANDLER) {
		shadow->handlers += (size_t)change;
		shadow->handler = 0;
	}
}

/* Sets the two flags of entry `i` that take the true chain away. */
static inline void shadow_flag(struct shadow *shadow, size_t i, bool switching,
			       bool overwritten)
{
	struct shadow_call *call = &shadow->call[i];

	if (i != shadow->capacity)
		shadow->switches +=
			(size_t)((switching || overwritten) -
				 (call->switching || call->overwritten));
	call->switching = switching;
	call->overwritten = overwritten;
}

/* Returns NULL, or shadow_full. One place is kept for the pc. */
static inline const char *shadow_push(struct shadow *shadow,
				      enum shadow_kind kind, uint64_t address,
				      uint64_t sp)
{
	if (shadow->top - shadow->parked <= 1)
		return shadow_full;
	shadow->address[--shadow->top] = address;
	*shadow_newest(shadow) = (struct shadow_call){
		.sp = sp,
		.serial = ++shadow->serial & SHADOW_SERIAL_MASK,
		.kind = kind,
	};
	shadow_count(shadow, shadow->top, 1);
	return NULL;
}

/* Drops entry `i`, and all that are newer. */
static inline void shadow_drop(struct shadow *shadow, size_t i)
{
	while (shadow->top <= i)
		shadow_count(shadow, shadow->top++, -1);
}

/* Whether the words in which entry `i` was saved still hold it, `shift` bytes on. */
bool shadow_is_intact(const struct shadow *shadow, size_t i, uint64_t shift);

/* Makes the running stack an empty one. The one before must be parked. */
void shadow_start_stack(struct shadow *shadow, uint64_t sp);

/* Parks the running stack. There must be room for its bottom. */
void shadow_park(struct shadow *shadow);

/* Makes the stack at `first` the running one, from `entry` on. The one before must be parked. */
void shadow_unpark(struct shadow *shadow, size_t first, size_t entry);

/* The next three may return shadow_full. */

/* Parks the running stack, and starts an empty one. */
const char *shadow_new_stack(struct shadow *shadow, uint64_t sp);

/* The same when track is lost. Returns `why`, unless it was lost already. */
const char *shadow_lose_track(struct shadow *shadow, uint64_t sp,
			      const char *why);

/* Runs on in the frame that made `entry`, which is on the stack at `first`. */
const char *shadow_resume(struct shadow *shadow, size_t first, size_t entry);

/* How many entries the stack at `first` has, with its bottom. */
size_t shadow_stack_size(const struct shadow *shadow, size_t first);

#endif
