/* A machine that delivers the records of a saved log. */
#ifndef REPLAY_H
#define REPLAY_H

#include "machine/replay/facts.h"

struct replay {
	struct machine machine;
	const char *path; /* "/dev/stdin" for "-" */
	const char *name; /* for messages */
	struct boot boot;
	struct facts facts;
	/* The caller's to set: why losing a line fails the run, or NULL. */
	const char *failure_on_loss;
};

/* Reads the log, and picks a boot as boots_pick() does. */
void replay_open(struct replay *replay, const char *path, uint64_t wanted);

bool replay_has_losses(const struct replay *replay);

#endif
