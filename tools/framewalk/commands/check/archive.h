/* The members of an archive. libelf reads no thin one, and does not say if one is cut short. */
#pragma once

#include "base/text.h"

/* Start with only `path` and `file`. */
struct archive {
	const char *path;
	const struct buffer *file;
	size_t at;
	const char *long_names;
};

struct archive_member {
	const char *name; /* for messages */
	char *bytes; /* they are the archive's own, unless it is thin */
	size_t size;
};

bool archive_has_magic(const struct buffer *file);

/* The members of a thin archive are files, which it only names. */
bool archive_is_thin(const struct buffer *file);

/* Returns false after the last one. */
bool archive_next(struct archive *archive, struct archive_member *member);
