#include "commands/saved_runs.h"

#include "base/file.h"
#include "base/phrase.h"

#define LARGEST_FILE ((size_t)1 << 30)

/* How a file of JSON gets spoilt on its way, or NULL. */
static const char *find_mishap(const struct buffer *file,
			       const json_error_t *error)
{
	if (!file->size)
		return "it is empty";
	if (text_starts(file->bytes, "\xef\xbb\xbf"))
		return "it begins with a byte-order mark; save it as plain UTF-8";
	if (text_starts(file->bytes, "\xff\xfe") ||
	    text_starts(file->bytes, "\xfe\xff") ||
	    memchr(file->bytes, 0, file->size < 2 ? 1 : 2))
		return "it is saved as UTF-16 or UTF-32; save it as plain UTF-8";
	if (text_starts(file->bytes, "== "))
		return "it is the text report; add --json";
	if (text_starts(file->bytes, "\x1f\x8b"))
		return "it is compressed";
	if (json_error_code(error) == json_error_invalid_utf8)
		return phrase("line %d is not UTF-8", error->line);
	if (json_error_code(error) == json_error_premature_end_of_input)
		return "it is cut short";
	return NULL;
}

const json_t *saved_runs(const char *path, const char *command)
{
	static json_t *document;

	if (!document) {
		struct buffer file = file_read_up_to(path, LARGEST_FILE);
		json_error_t error;

		document = json_loadb(file.bytes, file.size, 0, &error);
		if (!document)
			fail_input(
				"--baseline %s is not what `%s --json` prints: %s",
				path, command,
				find_mishap(&file, &error) ?:
					phrase("line %d: %s", error.line,
					       phrase_printable(error.text)));
		free(file.bytes);
	}
	if (!json_is_array(json_object_get(document, "runs")))
		fail_input(
			"--baseline %s is not what `%s --json` prints: it has no runs",
			path, command);
	if (json_integer_value(json_object_get(document, "format")) !=
	    EMIT_FORMAT)
		fail_input("--baseline %s is not in format %d", path,
			   EMIT_FORMAT);
	return json_object_get(document, "runs");
}
