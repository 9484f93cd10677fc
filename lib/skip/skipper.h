/*
 * Skipping the steps that a mode does not want, with the truth kept whole.
 *
 * The truth must see every step, yet in most code it learns nothing new. Whenever
 * a function comes to some instruction in the same state, the instruction leaves
 * it in the same next state. So we step through code until we have seen that, and
 * from then on run a copy of it (cache.h), which counts its own steps and lists
 * the calls that have not returned. When the copy stops, the truth is given those
 * calls, each in the state that it was seen to have there.
 *
 * The copy stops wherever it would go a way that the truth has not followed
 * plainly before. The task's own code is never changed. docs/skipping.md has more.
 */
#ifndef SKIPPER_H
#define SKIPPER_H

#include "lib/harness/stepper.h"
#include "lib/judge/position.h"

/* What a mode tells the skipper, and is told. Any member may be NULL. */
struct skipper_client {
	void *context;
	struct position_tracker *positions; /* to be kept whole too */
	/* Once one of these two has said no, it is not asked again. */
	bool (*wants)(void *context, uint64_t pc);
	/* At a callee's entry: whether it wants the next such call from there. */
	bool (*wants_call)(void *context);
	/* So many steps were skipped in the module that holds `pc`. */
	void (*skipped)(void *context, uint64_t pc, uint64_t steps);

	/* A mode may keep a note of its own with each point, which it writes here. */
	size_t note_size;
	void (*write_note)(void *context, void *note);
	/*
	 * The truth is at the last skipped step of a call that is still running, or
	 * else at the next step, whose instruction has not run.
	 */
	void (*resume)(void *context, const void *note, bool has_run);
};

/* The interval for task_start(). The skipper adds checkpoints as it steps. */
#define SKIPPER_CHECKPOINT_INTERVAL SOURCE_MAX_DISTANCE

struct skipper;

/* There will be a checkpoint after each `interval` steps that are not skipped. */
struct skipper *skipper_open(struct stepper *stepper,
			     struct skipper_client client, uint64_t interval);

/*
 * Call it when the mode has done with each step. The next that stepper_next()
 * gives may then be a later one, but it is no later than `due`.
 */
void skipper_run(struct skipper *skipper, uint64_t due);

/* In its place, where none will be skipped for a long time. It learns nothing. */
void skipper_pass(struct skipper *skipper);

#endif
