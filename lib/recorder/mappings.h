/* Records a task's mappings and modules, and logs the files that they show. */
#ifndef RECORDER_MAPPINGS_H
#define RECORDER_MAPPINGS_H

#include "lib/recorder/events.h"
#include "lib/task/task.h"

struct mappings {
	struct task *task;
	struct events *events;
	struct logged_file *files; /* the newest first */
	bool changed; /* since they were last recorded */
};

void mappings_init(struct mappings *mappings, struct task *task,
		   struct events *events);

/* Records the whole list, if it has changed. */
void mappings_record(struct mappings *mappings);

void mappings_record_modules(struct mappings *mappings,
			     const struct fwalk_target *target);

#endif
