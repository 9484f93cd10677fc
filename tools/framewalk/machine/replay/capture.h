/* Finds the log's lines in whatever a terminal program saved. */
#pragma once

#include "base/text.h"

/* Set `take` and `context`, and zero the rest. */
struct capture {
	/*
	 * Gets each line that looks like a record, with a zero byte after it,
	 * and may change it. `whole`: its checksum is right.
	 */
	void (*take)(void *context, char *text, size_t size, bool whole);
	void *context;
	uint64_t lines; /* how many lie before the one being read */
	bool saw_tap; /* a line was bringup's first */

	struct buffer line;
	struct buffer unfinished; /* a record that may go on in the next line */
	/* The same, if a saved screen has dropped the blanks that end its lines. */
	struct buffer padded;
	size_t width, last_width; /* of the longest line so far, and the last */
	uint64_t widest_lines; /* how many have had that width */
	enum capture_escape {
		ESCAPE_NONE,
		ESCAPE_BEGUN,
		ESCAPE_CONTROL,
		ESCAPE_STRING,
	} escape;
	bool after_return;
};

/* The bytes may be split anywhere between calls. */
void capture_feed(struct capture *capture, const char *bytes, size_t size);
void capture_end(struct capture *capture);
