#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <unistd.h>

#define READ_SIZE 65536

void *resize(void *old, size_t count, size_t size)
{
	void *block = reallocarray(old, count ?: 1, size);

	if (!block)
		fail_run("out of memory");
	return block;
}

void *zeroed(size_t count, size_t size)
{
	void *block = calloc(count ?: 1, size ?: 1);

	if (!block)
		fail_run("out of memory");
	return block;
}

/* The capacity doubles whenever the count reaches a power of two. */
void *array_grow(void *items, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		items = resize(items, 2 * count, size);
	memset((char *)items + count * size, 0, size);
	return items;
}

char *text_format(const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		fail_run("out of memory");
	return text;
}

char *text_until(const char *text, const char *end)
{
	return text_format("%.*s", (int)(end - text), text);
}

char *text_before(const char *text, const char *characters)
{
	return text_format("%.*s", (int)strcspn(text, characters), text);
}

bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

bool text_starts(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
	const char *name = path_name(path);
	const char *dot = strrchr(name, '.');

	return dot && dot != name ? dot : name + strlen(name);
}

FILE *text_stream(char **text)
{
	static size_t size;
	FILE *stream = open_memstream(text, &size);

	if (!stream)
		fail_run("out of memory");
	return stream;
}

char *path_folder(const char *path)
{
	return text_until(path, path_name(path));
}

char *path_stem(const char *path)
{
	return text_until(path_name(path), path_extension(path));
}

static void make_room(struct buffer *buffer, size_t more)
{
	if (buffer->size + more < buffer->capacity)
		return;
	buffer->capacity = 2 * buffer->size + more + 1;
	buffer->bytes = resize(buffer->bytes, buffer->capacity, 1);
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	make_room(buffer, size);
	memcpy(buffer->bytes + buffer->size, bytes, size);
	buffer->size += size;
	buffer->bytes[buffer->size] = '\0';
}

ssize_t buffer_read(struct buffer *buffer, int fd)
{
	ssize_t size;

	make_room(buffer, READ_SIZE);
	size = read(fd, buffer->bytes + buffer->size, READ_SIZE);
	if (size > 0)
		buffer->size += (size_t)size;
	buffer->bytes[buffer->size] = '\0';
	return size;
}

void words_add(struct words *words, const char *word)
{
	words->word = resize(words->word, words->count + 2, sizeof(word));
	words->word[words->count++] = word;
	words->word[words->count] = NULL;
}

void words_add_each(struct words *words, const char *const *list)
{
	for (; list && *list; list++)
		words_add(words, *list);
}

void words_add_setting(struct words *words, const char *key, const char *value)
{
	if (value)
		words_add(words, text_format("%s=%s", key, value));
}

void words_append(struct words *words, const struct words *more)
{
	words_add_each(words, more->word);
}

bool words_contain(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++)
		if (text_equal(words->word[i], word))
			return true;
	return false;
}

void words_add_once(struct words *words, const char *word)
{
	if (!words_contain(words, word))
		words_add(words, word);
}

char *words_join(const struct words *words, const char *separator)
{
	struct buffer joined = { 0 };

	buffer_add(&joined, "", 0);
	for (size_t i = 0; i < words->count; i++) {
		if (i)
			buffer_add(&joined, separator, strlen(separator));
		buffer_add(&joined, words->word[i], strlen(words->word[i]));
	}
	return joined.bytes;
}

static bool is_escape(const char *at, char quote)
{
	if (at[0] != '\\' || !at[1] || quote == '\'')
		return false;
	return !quote || strchr("\"\\$`", at[1]);
}

bool words_split(struct words *words, const char *text)
{
	struct buffer word = { 0 };
	char quote = 0;

	for (const char *at = text;; at++) {
		if (!*at || (!quote && isspace((unsigned char)*at))) {
			if (word.bytes)
				words_add(words, word.bytes);
			if (!*at)
				return !quote;
			word = (struct buffer){ 0 };
		} else if (is_escape(at, quote)) {
			buffer_add(&word, ++at, 1);
		} else if (*at == quote) {
			quote = 0;
		} else if (!quote && (*at == '"' || *at == '\'')) {
			quote = *at;
			buffer_add(&word, "", 0);
		} else {
			buffer_add(&word, at, 1);
		}
	}
}

static const char *quote(const char *word)
{
	struct buffer text = { 0 };

	if (*word && !strpbrk(word, " \t\n\"'\\$`*?[]{}()<>|&;#~!"))
		return word;
	buffer_add(&text, "'", 1);
	for (; *word; word++)
		if (*word == '\'')
			buffer_add(&text, "'\\''", 4);
		else
			buffer_add(&text, word, 1);
	buffer_add(&text, "'", 1);
	return text.bytes;
}

char *words_quote(const struct words *words)
{
	struct words line = { 0 };

	words_each(word, words)
		words_add(&line, quote(word));
	return words_join(&line, " ");
}
