/*
 * A machine that stands before a live one. It makes the firmware's log into parts,
 * and gives them to a file, to a player, or to both.
 */
#pragma once

#include "machine/recording/player.h"
#include "program/files.h"

struct recorder {
	struct machine machine;
	struct machine *inner;

	/* The caller sets these before each ISA's run. */
	struct recorder_run {
		const struct files *files;
		struct player *player; /* or NULL */
		struct output output; /* its stream may be NULL */
		const char *head; /* the file's PART_HEAD */

		struct archive_writer writer;
		const struct machine_job *job;
		const char *failure; /* to write the file */
		bool has_booted;
		bool repeating; /* what the first boot has already given */
	} run;
};

void recorder_init(struct recorder *recorder, struct machine *inner);

/* Completes the file, after a run that has reported. Returns NULL, or the failure. */
const char *recorder_commit(struct recorder *recorder);
