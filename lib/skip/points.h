/*
 * A point is an instruction, together with a state in which a call has come to it.
 * One instruction may have several: a `ret` that is reached with a frame, and without.
 */
#ifndef POINTS_H
#define POINTS_H

#include "lib/judge/position.h"
#include "lib/truth/mark.h"

struct point {
	uint64_t pc;
	struct truth_mark truth;
	struct position_mark position;

	uint64_t linked_at; /* the truth's, when it was last here */
	struct point *next; /* where it has led, unless it is a branch */
	struct point *chain; /* in its bucket */
	uint32_t tag; /* even, not 0, and no other point's */
	uint32_t code; /* where the block that starts here is in the cache, or 0 */
	uint8_t steps; /* the length of that block */
	uint8_t length;
	uint8_t module; /* its place in the task's list */
	uint8_t arrivals; /* up to a limit */
	enum branch_kind kind : 8;
	bool returns; /* it is a jump that was a return the last time */
	bool is_stepped; /* the truth must see it every time */
};

#define POINTS_BUCKETS 32768

struct points {
	struct point *all;
	size_t count, capacity;
	struct point *bucket[POINTS_BUCKETS];
};

void points_clear(struct points *points);

/*
 * The point of the truth's step, which is added if it is new: there must be room.
 * NULL if the truth has no mark there. `positions` may be NULL.
 */
struct point *points_find(struct points *points, const struct truth *truth,
			  const struct position_tracker *positions);

#endif
