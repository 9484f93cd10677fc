/* A process that we exchange lines with, and that may die, hang or flood us. */
#pragma once

#include "base/text.h"

/* Set `command`, and zero the rest. */
struct child {
	struct words command;
	pid_t pid; /* 0 while it is not running */
	int input[2], output, errors; /* `errors` is -1 once it has closed */
	struct buffer received;
	size_t taken; /* of `received`: the line that was returned last */
	struct buffer said; /* the end of what it wrote to stderr */
	double deadline; /* on process_clock() */

	/* Unless NULL: called while we wait, whenever `side` can be read. */
	void (*serve)(struct child *child);
	int side;
};

enum child_result {
	CHILD_OK,
	CHILD_CLOSED, /* its stdout */
	CHILD_LATE,
	CHILD_FLOODS, /* a line without end */
};

void child_start(struct child *child);

enum child_result child_send(struct child *child, const struct buffer *text);

/* The line has no newline, and lasts until the next call. */
enum child_result child_receive(struct child *child, struct buffer *line);

/* What it has written beyond the lines that were received, or NULL. */
const char *child_surplus(const struct child *child);

/* Ends its input, gives it `seconds` to exit, and kills it. Returns as waitpid() does. */
int child_stop(struct child *child, double seconds);
