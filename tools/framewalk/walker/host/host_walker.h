/*
 * Walkers that run on the host, from snapshots: libfwalk's, libdw, gdb and the
 * user's commands. Each is opened for one task.
 */
#pragma once

#include "lib/judge/walk.h"
#include "walker/host/snapshot.h"
#include "walker/own_walker.h"

/* What a process left behind, the first time that it crashed for this cause. */
struct host_crash {
	const char *cause;
	const char *line; /* the bad one on its stdout, or NULL */
	const char *errors; /* the end of its stderr, or NULL */
};

struct host_walker {
	/* The caller has set the chain's entry and capacity, and zeroed its count. */
	void (*walk)(struct host_walker *walker,
		     const struct snapshot *snapshot, struct walk *walk);
	void (*close)(struct host_walker *walker); /* may be NULL */

	const char *version; /* of what was judged, or NULL */
	ARRAY(struct host_crash) crashes;
	unsigned int crash_count, hang_count;
	uint64_t restarts;
	uint64_t table_size, eh_frame_size, table_count; /* libfwalk's */
};

struct host_walker *host_walker_open(const struct walker_options *options,
				     const char *name);

/* NULL if it has not crashed so. */
struct host_crash *host_walker_crash(const struct host_walker *walker,
				     const char *cause);

/* Fails the walk. Returns the cause's new entry, or NULL if it has one already. */
struct host_crash *host_walker_fail(struct host_walker *walker,
				    struct walk *walk, const char *cause,
				    bool hung);

/* Whether it has failed too often to be run again. If so, this fails the walk. */
bool host_walker_is_retired(const struct host_walker *walker,
			    struct walk *walk);

/* One for each kind. `timeout` is the seconds that one walk may take. */
struct host_walker *native_walker_open(const char *name);
struct host_walker *libdw_walker_open(double timeout);
struct host_walker *gdb_walker_open(double timeout);
struct host_walker *command_walker_open(const char *command, double timeout);
