/* The text of the source files that DWARF names. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/intern.h"
#include "commands/explain/model.h"
#include "base/phrase.h"
#include "base/process.h"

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
	struct words *lines = resize(NULL, 1, sizeof(*lines));
	struct stat status;
	size_t capacity = 0;
	char *line = NULL;
	FILE *stream;

	*lines = (struct words){ 0 };
	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    (size_t)status.st_size > FILE_LIMIT)
		return lines;
	stream = fopen(path, "re");
	while (stream && getline(&line, &capacity, stream) >= 0) {
		const char *text = line;

		if (!lines->count && text_starts(text, BYTE_ORDER_MARK))
			text += strlen(BYTE_ORDER_MARK);
		words_add(lines, text_format("%.*s", (int)strcspn(text, "\r\n"),
					     text));
	}
	free(line);
	if (stream)
		fclose(stream);
	return lines;
}

const struct words *model_source(const struct source_line *source)
{
	static const struct words none;
	static struct intern files;
	size_t number;

	if (!source->file)
		return &none;
	number = intern_text(&files,
			     phrase("%s\n%s", source->directory, source->file));
	if (!files.entry[number].value)
		files.entry[number].value =
			(uintptr_t)read_lines(path_of(source));
	return (const struct words *)(uintptr_t)files.entry[number].value;
}
