/* A walker in another process. One that fails is started again, up to a limit. */
#pragma once

#include "walker/host/child.h"
#include "walker/host/host_walker.h"

struct pipe_walker {
	struct host_walker walker; /* first, so that each leads to the other */
	struct child child;
	double timeout;
	size_t stack_size; /* the most that a `walk` message carries */
	const char *typed; /* the user's command; NULL for one of ours */

	const struct snapshot *snapshot; /* of the walk in hand */
	uint64_t module_version; /* that the process knows */
	bool has_answered;
	struct buffer text;
};

/* The caller sets child.command. The process starts at the first walk. */
void pipe_walker_init(struct pipe_walker *pipe, double timeout);
