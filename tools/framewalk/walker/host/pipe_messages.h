/* The lines of JSON on a walker's pipe: see docs/reference/pipe.md. */
#pragma once

#include "walker/host/host_walker.h"

/* Each of these three adds one line. */
void pipe_add_modules(struct buffer *text, const struct snapshot *snapshot,
		      size_t max_stack);
void pipe_add_walk(struct buffer *text, const struct snapshot *snapshot,
		   size_t stack_size);
void pipe_add_memory(struct buffer *text, const struct snapshot *snapshot,
		     uint64_t address, size_t size);

/* Two digits for each byte. */
void pipe_add_hex(struct buffer *text, const void *bytes, size_t size);

struct pipe_reply {
	bool is_read; /* else the walk is done */
	uint64_t address, size;
	const char *version; /* or NULL */
};

/* Returns NULL, or what is wrong with the line. A chain goes to `walk`. */
const char *pipe_parse_reply(struct pipe_reply *reply, struct walk *walk,
			     const struct buffer *line, const struct isa *isa);
