/*
 * The true call chain of the running thread, from the instructions that it really runs.
 * Show it every step, in order.
 */
#ifndef TRUTH_H
#define TRUTH_H

#include "lib/truth/shadow.h"

#define TRUTH_DECODED 4096

struct truth {
	/* At the current step. */
	struct truth_chain chain;
	bool judged; /* the chain is known */
	/* How track was lost on the way here, or NULL; and at which instruction. */
	const char *lost;
	uint64_t lost_from;
	bool resumed; /* the step before was another thread's */

	const struct view *view;
	struct shadow shadow;
	struct truth_decoded {
		uint64_t pc, code_version;
		struct branch branch;
	} next; /* the instruction that runs next */
	struct truth_decoded
		decoded[TRUTH_DECODED]; /* those that cannot change */
};

/* Starts at the view's step, with room for `max_calls`. Takes memory from the pool. */
struct truth *truth_open(const struct view *view, size_t max_calls);

/*
 * One instruction has run, and then signals did `events`. Returns false if the
 * next instruction cannot be fetched.
 */
bool truth_follow(struct truth *truth, const struct signal_event *events,
		  size_t count);

/* Looks at the view's step with no instruction to follow. See mark.h. */
void truth_look(struct truth *truth);

/* A thread, while another runs. Zero it for one that has not run yet. */
struct truth_thread {
	struct shadow_thread shadow;
	struct truth_decoded last; /* it has run, but has not been followed */
};

/*
 * In place of truth_follow(), when the view shows another thread than it did. `left`
 * is NULL if that one has exited.
 */
bool truth_switch(struct truth *truth, struct truth_thread *left,
		  const struct truth_thread *entered,
		  const struct signal_event *events, size_t count);

/* Whether the truth cannot go on. `lost` says why. */
static inline bool truth_has_failed(const struct truth *truth)
{
	return truth->lost == shadow_full || truth->lost == shadow_undecoded;
}

#endif
