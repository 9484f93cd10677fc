/* A machine that delivers the records of a saved log. */
#pragma once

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

/* From unpack.c. --elf may name the image that was loaded, since that holds its tasks whole. */

/* The files, with each image replaced by temporary copies of its tasks. Adds its answers. */
struct words unpack_images(const struct words *files, struct buffer *answers);

/* From mend.c. Delivers a boot's records so that a report can be made of those that are left. */

/* Returns how many records were left out, because they belong to a lost one. */
uint64_t mend_deliver(const struct boot *boot, const struct facts *facts,
		      const struct machine_job *job);
