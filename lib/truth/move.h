/* Following one call or jump. shadow.c decides which it is. */
#ifndef MOVE_H
#define MOVE_H

#include "lib/truth/landing.h"

/* An instruction that has run, and where it has left the task. */
struct move {
	const struct branch *branch;
	const struct fwalk_regs *regs;
	uint64_t from;
	uint64_t next; /* the address after it */
	uint64_t pc, sp, link;
};

/* The newest activation jumps or calls, which ends any switch that it began. */
static inline void move_end_switching(struct shadow *shadow)
{
	shadow_flag(shadow, shadow->top, false,
		    shadow_newest(shadow)->overwritten);
}

/* These return as shadow_follow() does. */
const char *move_follow_call(struct shadow *shadow, const struct move *move);
const char *move_follow_call_away(struct shadow *shadow,
				  const struct move *move);
const char *move_follow_jump(struct shadow *shadow, const struct move *move);

/* The move is a call that will return to `back`. */
const char *move_push_call(struct shadow *shadow, const struct move *move,
			   uint64_t back, bool millicode, bool doubtful);

/* The move leaves the newest activation, and not by returning from it. */
const char *move_land(struct shadow *shadow, const struct move *move);

#endif
