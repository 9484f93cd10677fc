/* Taking a task through its steps one by one, with the truth at each. */
#ifndef STEPPER_H
#define STEPPER_H

#include "lib/task/task.h"
#include "lib/truth/shadow.h"

#define STEPPER_DECODED 4096

struct stepper {
	/* The current step. */
	uint64_t step;
	bool judged;
	struct verdict_truth truth;

	uint64_t count; /* how many steps there have been */
	struct task *task;
	struct landmarks landmarks;
	struct shadow shadow;
	/* How track was lost, and at which instruction. */
	const char *lost;
	uint64_t lost_from;
	struct insn insn; /* the one that the task will run next */
	/* Instructions that cannot change, by pc. */
	struct stepper_decoded {
		uint64_t pc;
		struct insn insn;
	} decoded[STEPPER_DECODED];
};

void stepper_init(struct stepper *stepper, struct task *task);

/* Moves to the next step, starting with step 0. Returns false at the end. */
bool stepper_next(struct stepper *stepper);

#endif
