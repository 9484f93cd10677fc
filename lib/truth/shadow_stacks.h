/* What shadow.c builds on: pushing and popping, and going to another stack. */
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
	if (shadow->call[i].kind == SHADOW_SWITCH || shadow->call[i].edited)
		shadow->switches += (size_t)change;
	if (shadow->call[i].kind == SHADOW_HANDLER) {
		shadow->handlers += (size_t)change;
		shadow->handler = 0;
	}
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
		.serial = ++shadow->serial & (UINT64_MAX >> 8),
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

/* Makes the running stack an empty one. The one before must be parked. */
void shadow_start_stack(struct shadow *shadow, uint64_t sp);

/* Whether some stack has a call that would return to `pc` with `sp`. */
bool shadow_awaits(const struct shadow *shadow, uint64_t pc, uint64_t sp);

/*
 * A context switch has arrived at `pc` with `sp`: in a frame of this stack or of
 * a parked one, or at the start of a new stack. Returns NULL, or how track was
 * lost.
 */
const char *shadow_land(struct shadow *shadow, uint64_t pc, uint64_t sp);

/* Follows a nonlocal goto, if `pc` is a label in a caller that has this `sp`. */
bool shadow_goto(struct shadow *shadow, uint64_t pc, uint64_t sp,
		 bool by_return);

#endif
