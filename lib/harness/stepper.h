/* Taking a task through its steps one by one, with the truth at each. */
#ifndef STEPPER_H
#define STEPPER_H

#include "lib/task/task.h"
#include "lib/truth/truth.h"

struct stepper {
	struct task *task;
	struct truth *truth;
	const struct thread *thread; /* whose step the truth is at */
	struct truth_thread *threads; /* the others, by their places */
	uint64_t step; /* the current one */
	uint64_t count; /* how many there have been */
	uint64_t losses; /* how often the truth has lost track */
};

void stepper_init(struct stepper *stepper, struct task *task);

/* Moves to the next step, starting with step 0. Returns false at the end. */
bool stepper_next(struct stepper *stepper);

/*
 * The task has run `steps` by other means, and its step now is the next one. The
 * truth is there too, or with `follows` one instruction before.
 */
void stepper_skip(struct stepper *stepper, uint64_t steps, bool follows);

#endif
