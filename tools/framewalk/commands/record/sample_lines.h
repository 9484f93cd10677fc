/* --samples: one line of JSON for each sample, each task's in their order. */
#pragma once

#include "commands/record/sample.h"

struct sample_lines {
	struct output output;
	struct line_queue *queue; /* one for each task */
	size_t task_count;
};

/* Does nothing if `path` is NULL, and then neither do the others. */
void sample_lines_open(struct sample_lines *lines, const struct run *run,
		       const char *path);
void sample_lines_add(struct sample_lines *lines, const struct sample *sample);

/* The output remains to be committed. */
void sample_lines_finish(struct sample_lines *lines);
