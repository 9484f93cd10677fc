/*
 * Taking the truth past steps that it has not seen. A mark is all that it has learnt
 * of the newest call, with no address or value in it. So it holds for any call that
 * has come the same way through the same code.
 */
#ifndef TRUTH_MARK_H
#define TRUTH_MARK_H

#include "lib/truth/truth.h"

struct truth_mark {
	uint64_t flags; /* those of a struct shadow_call */
	int32_t return_slot, frame_slot;
};

static inline bool truth_same_mark(const struct truth_mark *a,
				   const struct truth_mark *b)
{
	return a->flags == b->flags && a->return_slot == b->return_slot &&
	       a->frame_slot == b->frame_slot;
}

/* Returns false unless the chain is known, and the call is an ordinary one. */
bool truth_mark(const struct truth *truth, struct truth_mark *mark);

/*
 * The view shows a later step of the newest call, which had this mark. Only pc, sp, the
 * frame pointer and the link need be right. Call truth_look() before following on.
 */
void truth_resume(struct truth *truth, const struct truth_mark *mark,
		  uint64_t linked_at);

/* After that: the instruction there was a call. There must be room for it. */
void truth_add_call(struct truth *truth, uint64_t back);

/* The newest call at some step, and the instruction that it was to run. */
struct truth_place {
	size_t top;
	uint64_t serial, sp, back, next;
};

struct truth_place truth_place(const struct truth *truth);

enum truth_move {
	TRUTH_STAYED, /* in the same call */
	TRUTH_CALLED, /* the callee will return to the next instruction */
	TRUTH_RETURNED, /* to the very address and sp of the call */
	TRUTH_OTHER,
};

/* What has become of the place of the step before. */
enum truth_move truth_move_from(const struct truth *truth,
				const struct truth_place *place);

#endif
