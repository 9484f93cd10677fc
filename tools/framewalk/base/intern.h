/* Numbers each distinct string of bytes, from 0, in the order of first sight. */
#pragma once

#include "base/text.h"

struct interned {
	void *bytes; /* a copy, with a zero byte after it */
	size_t size;
	uint64_t hash;
	uint64_t value; /* the caller's own; 0 at first */
};

/* Start with it zeroed. */
struct intern {
	struct interned *entry;
	size_t count;
	size_t *bucket; /* an entry's number plus one, or 0 */
	size_t bucket_count;
};

/* Returns the number. `entry` may move. */
size_t intern_add(struct intern *table, const void *bytes, size_t size);
size_t intern_text(struct intern *table, const char *text);

/* The `value` of a key, which is added if need be. It may move. */
uint64_t *intern_value(struct intern *table, const void *bytes, size_t size);
uint64_t *intern_text_value(struct intern *table, const char *text);

/* NULL if it has not been added. */
struct interned *intern_find(const struct intern *table, const void *bytes,
			     size_t size);

void intern_free(struct intern *table);

/* Not a cryptographic hash. */
uint64_t intern_hash(const void *bytes, size_t size);
