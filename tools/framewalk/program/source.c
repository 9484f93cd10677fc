/* The text of the source files that DWARF names. */
#include <sys/stat.h>

#include "base/intern.h"
#include "base/phrase.h"
#include "base/process.h"
#include "program/symbols.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* newlib's sources, and the suite's, come with the command. */
static const char *path_of(const struct source_line *source)
{
	const char *directory = source->directory;

	if (*source->file == '/')
		return source->file;
	if (*directory != '/' && (text_starts(source->file, "newlib/") ||
				  text_starts(source->file, "share/")))
		directory = process_built_file("");
	return phrase("%s/%s", *directory ? directory : ".", source->file);
}

static struct words *read_lines(const char *path)
{
	struct words *lines = zeroed(1, sizeof(*lines));
	struct stat status;
	size_t capacity = 0;
	char *line = NULL;
	FILE *stream;

	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    (size_t)status.st_size > FILE_LIMIT)
		return lines;
	stream = fopen(path, "re");
	while (stream && getline(&line, &capacity, stream) >= 0) {
		const char *text = line;

		if (!lines->count && text_starts(text, BYTE_ORDER_MARK))
			text += strlen(BYTE_ORDER_MARK);
		words_add(lines, text_before(text, "\r\n"));
	}
	free(line);
	if (stream)
		fclose(stream);
	return lines;
}

const struct words *source_lines(const struct source_line *source)
{
	static const struct words none;
	static struct intern files;
	uint64_t *lines;

	if (!source->file)
		return &none;
	lines = intern_text_value(&files, phrase("%s\n%s", source->directory,
						 source->file));
	if (!*lines)
		*lines = (uintptr_t)read_lines(path_of(source));
	return (const struct words *)(uintptr_t)*lines;
}
