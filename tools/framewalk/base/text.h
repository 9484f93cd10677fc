/*
 * Strings, byte buffers and lists of words. Running out of memory ends the
 * command. It is short-lived, so only what grows with a run is ever freed.
 */
#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

#include "base/message.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For qsort: negative, zero or positive. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* reallocarray() and calloc() that cannot fail. */
void *resize(void *old, size_t count, size_t size);
void *zeroed(size_t count, size_t size);

/* Makes room for one more of `count` items, and zeroes it: see array.h. */
void *array_grow(void *items, size_t count, size_t size);

char *text_format(const char *format, ...) PRINTF_LIKE(1);
/* Copies of the text up to `end`, and up to the first of these characters. */
char *text_until(const char *text, const char *end);
char *text_before(const char *text, const char *characters);
bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);

/* The last part of a path, and that part's ".extension" or its end. */
const char *path_name(const char *path);
const char *path_extension(const char *path);

/* Copies of what comes before that part, and of the part less its extension. */
char *path_folder(const char *path);
char *path_stem(const char *path);

/* A stream that writes to `*text`, which is complete after fclose(). */
FILE *text_stream(char **text);

/* Start with it zeroed. A zero byte follows the contents, once there are any. */
struct buffer {
	char *bytes;
	size_t size;
	size_t capacity;
};

void buffer_add(struct buffer *buffer, const void *bytes, size_t size);

/* Appends the result of one read(), and returns as read() does. */
ssize_t buffer_read(struct buffer *buffer, int fd);

/* Start with it zeroed. NULL follows the last word, so it can be an argv. */
struct words {
	const char **word;
	size_t count;
};

/* Declares `each`, which is one word after the other. */
#define words_each(each, words)                                     \
	for (const char *const *each##_at = (words)->word, *(each); \
	     each##_at && ((each) = *each##_at); each##_at++)

void words_add(struct words *words, const char *word);
void words_add_once(struct words *words, const char *word);
void words_append(struct words *words, const struct words *more);
bool words_contain(const struct words *words, const char *word);
char *words_join(const struct words *words, const char *separator);

/* The words as a line for a shell, for people to read or paste. */
char *words_quote(const struct words *words);

/* Adds "KEY=VALUE", unless `value` is NULL. */
void words_add_setting(struct words *words, const char *key, const char *value);

/* Adds each of the arguments. */
#define WORDS_ADD(words, ...) \
	words_add_each(words, (const char *const[]){ __VA_ARGS__, NULL })
void words_add_each(struct words *words, const char *const *list);

/*
 * Splits as a shell would, with quotes and backslashes, but expands nothing.
 * Returns false if a quote is not closed.
 */
bool words_split(struct words *words, const char *text);
