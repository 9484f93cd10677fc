/* Reading numbers and strings from bytes that may be damaged. */
#pragma once

#include "base/text.h"
#include "recording_format.h"

/* After a failure, every number is 0 and every string is empty. */
struct cursor {
	const uint8_t *at, *end;
	bool failed;
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
	const uint8_t *at = bytes ?: "";

	return (struct cursor){ at, at + size, false };
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

static inline uint64_t cursor_fail(struct cursor *cursor)
{
	cursor->failed = true;
	cursor->at = cursor->end;
	return 0;
}

static inline uint64_t cursor_number(struct cursor *cursor)
{
	uint64_t number = 0;

	for (int shift = 0; shift < 64 && cursor->at < cursor->end;
	     shift += 7) {
		number |= (uint64_t)(*cursor->at & 0x7f) << shift;
		if (*cursor->at++ < 0x80)
			return number;
	}
	return cursor_fail(cursor);
}

static inline uint64_t cursor_change(struct cursor *cursor)
{
	return event_unfold(cursor_number(cursor));
}

/* A size, and then that many bytes. */
static inline struct cursor cursor_bytes(struct cursor *cursor)
{
	uint64_t size = cursor_number(cursor);

	if (size > cursor_left(cursor))
		size = cursor_fail(cursor);
	cursor->at += size;
	return cursor_over(cursor->at - size, size);
}

/* The same, where the last byte is a zero that `*size` does not count. */
static inline const char *cursor_text(struct cursor *cursor, size_t *size)
{
	struct cursor text = cursor_bytes(cursor);

	if (!cursor_left(&text) || text.end[-1]) {
		*size = cursor_fail(cursor);
		return "";
	}
	*size = cursor_left(&text) - 1;
	return (const char *)text.at;
}
