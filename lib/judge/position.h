/*
 * Where a step lies in its function. Like the truth, this comes from the
 * instructions that really run: no unwind table or walker has a say.
 */
#ifndef POSITION_H
#define POSITION_H

#include <stdbool.h>
#include <stdint.h>

/*
 * A frame is *linked* while a frame-pointer or backchain walker can find the
 * return address and the caller's frame through it.
 */
enum position {
	POSITION_PROLOGUE, /* the frame is being built */
	POSITION_BODY, /* it is linked, and so are those of all the callers */
	POSITION_EPILOGUE, /* it is being taken down */
	POSITION_FRAMELESS, /* there is none */
	POSITION_UNLINKED, /* a body from which links do not give the chain */
	POSITION_COUNT
};

static inline const char *position_name(enum position position)
{
	static const char *const names[POSITION_COUNT] = {
		"prologue", "body", "epilogue", "frameless", "unlinked",
	};

	return names[position];
}

struct truth;
struct position_tracker;

struct position_tracker *position_open(struct truth *truth);

/* The position of the truth's step. Call it once at every step, from 0. */
enum position position_next(struct position_tracker *tracker);

/* All that is known of the newest call, apart from addresses. See truth/mark.h. */
struct position_mark {
	int32_t return_slot, link_slot;
	bool had_frame, was_linked, reloaded;
};

static inline bool position_same_mark(const struct position_mark *a,
				      const struct position_mark *b)
{
	return a->return_slot == b->return_slot &&
	       a->link_slot == b->link_slot && a->had_frame == b->had_frame &&
	       a->was_linked == b->was_linked && a->reloaded == b->reloaded;
}

/* After position_next(), at a step where the truth has a mark. */
struct position_mark position_mark(const struct position_tracker *tracker);

/* These follow truth_resume() and truth_add_call(). position_next() follows the first. */
void position_resume(struct position_tracker *tracker,
		     const struct position_mark *mark);
void position_add_call(struct position_tracker *tracker);

#endif
