/*
 * Tells the host all that a walker could see at each judged step, and the truth,
 * as differences from the step before. The host saves that as a recording, or
 * runs walkers of its own on it.
 */
#ifndef RECORDER_H
#define RECORDER_H

#include "lib/judge/sites.h"
#include "lib/task/task.h"
#include "lib/truth/truth.h"

enum recorder_level {
	RECORDER_OFF,
	RECORDER_STEPS,
	RECORDER_WALKS, /* the firmware's too, for the host to score beside its own */
};

extern uint64_t recorder_level;

struct recorder;

/* Call it before the task runs. Returns NULL if the recorder is off. */
struct recorder *recorder_open(struct task *task, const struct truth *truth);

/* The walks must have their verdicts. */
void recorder_step(struct recorder *recorder, struct sites_step step,
		   struct walk *const *walks, size_t count);

/*
 * After a long run of skipped steps, sends those that were judged before it: the
 * host walks none that come after a time-out or Ctrl-C. `recorder` may be NULL.
 */
void recorder_skipped(struct recorder *recorder);

/* `recorder` may be NULL. */
void recorder_close(struct recorder *recorder);

#endif
