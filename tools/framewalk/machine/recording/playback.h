/* A machine that gives a saved recording to a player. */
#pragma once

#include <jansson.h>

#include "machine/recording/player.h"

struct playback {
	struct machine machine;
	const char *name;
	struct buffer file;
	const json_t *head;
	bool was_stopped; /* the recorded run, by a time-out or Ctrl-C */

	/* Temporary copies of what it holds, from which reports take names. */
	struct words programs;
	struct words program_names;
	const char *sysroot;

	struct player *player; /* the caller's to set */
};

/* Checks the whole file, and unpacks its programs and libraries. */
void playback_open(struct playback *playback, const char *path);
