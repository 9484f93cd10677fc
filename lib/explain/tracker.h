/*
 * Learns what each word of the stack is for by watching it being written.
 *
 * A word holds "saved s1" if a call stored s1 there, in its own frame, before
 * anything had changed s1. That is true from the very instruction that does it,
 * whichever compiler made the code, and needs no unwind table.
 */
#ifndef TRACKER_H
#define TRACKER_H

#include "lib/fwalk/fwalk_effect.h"
#include "lib/explain/ledger.h"
#include "lib/harness/stepper.h"

/* A store by which a call saved a register. Calls that did the same share a list. */
struct tracker_save {
	struct tracker_save *before, *children, *sibling;
	int64_t offset; /* from the call's entry sp */
	uint64_t writer;
	uint32_t flags;
	unsigned int count; /* with those before */
};

/* A running function. A tail call begins a new one. */
struct tracker_call {
	uint64_t serial; /* the shadow stack's */
	uint64_t owner; /* its mark on the words that it writes */
	uint64_t entry_sp;
	uint64_t lowest_sp;
	uint64_t entry_fp;
	uint64_t fp;
	uint64_t return_address;
	uint64_t backchain; /* where it last stored one, or 0 */
	uint64_t last_call; /* the step of the last call that it made */
	/* Registers that are as on entry, and that it has not stored. */
	uint64_t untouched;
	struct tracker_save *saves; /* its latest, or NULL */
	bool link_saved;
	bool filled_arguments; /* it set the last argument register since */
};

struct tracker {
	const struct stepper *stepper;
	struct ledger ledger;
	uint64_t owners;
	struct tracker_save
		*no_saves; /* the root of all lists; NULL if none are kept */

	struct tracker *others; /* each thread's, by place, while another runs */

	/* The thread's step before. */
	const struct thread *thread;
	struct tracker_call *call;
	struct fwalk_regs regs;
	struct fwalk_effect effect;
	uint64_t step;
	uint64_t task_steps;
	uint64_t writer;
	bool judged;
};

void tracker_init(struct tracker *tracker, const struct stepper *stepper);

/* Call it at every step. */
void tracker_follow(struct tracker *tracker);

/* The call in which the truth's entry runs, or NULL if it has done nothing. */
const struct tracker_call *tracker_call_of(struct tracker *tracker,
					   size_t entry);

/* ---- tracker_skip.c: going on after steps that were skipped ---- */

/* What the running call has done, that holds for any call that comes the same way. */
struct tracker_note {
	struct tracker_save *saves;
	uint64_t untouched;
	bool link_saved, has_backchain;
};

/* Call it before the first step, if any may be skipped. */
void tracker_expect_gaps(struct tracker *tracker);

struct tracker_note tracker_note(const struct tracker *tracker);

/* As `resume` in struct skipper_client. */
void tracker_resume(struct tracker *tracker, const struct tracker_note *note,
		    bool has_run);

typedef void tracker_visitor(void *context, uint64_t address,
			     struct ledger_note *note);

/*
 * Brings up to date the words that are shown of the innermost `frames`, and
 * visits each unless `visit` is NULL.
 */
void tracker_survey(struct tracker *tracker, size_t frames,
		    tracker_visitor *visit, void *context);

#endif
