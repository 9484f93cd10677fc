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

#endif
