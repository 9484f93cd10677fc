/* Turns one task's events back into its steps. lib/recorder is the other side. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/judge/sites.h"
#include "log_format.h"
#include "machine/recording/cursor.h"
#include "walker/host/snapshot.h"
#include "walker/own_walker.h"

struct events {
	/* Called at each step, with the members below up to date. */
	void (*take_step)(struct events *events);
	/* The caller adds these, in their order, from EVENT_PROGRAM_FILE on. */
	ARRAY(void *) files; /* each is a struct snapshot_file */

	struct snapshot snapshot;
	struct sites_step step;
	bool is_judged; /* so `truth` holds */
	struct truth_chain truth;
	/* The firmware's. One that is VERDICT_EXACT has no chain yet. */
	struct walk walks[WALKER_MAX];
	size_t walk_count;

	uint64_t next_step;
	uint64_t address; /* of the last write */
	uint64_t *callers_end; /* they grow down from here, and then comes the pc */
	size_t depth, room;
	struct census census;
	uint64_t entries[WALKER_MAX][LOG_MAX_STACK];
};

void events_init(struct events *events, const struct isa *isa);

/* Takes whole events. Returns NULL, or what is wrong with them. */
const char *events_read(struct events *events, struct cursor cursor);

void events_free(struct events *events);
