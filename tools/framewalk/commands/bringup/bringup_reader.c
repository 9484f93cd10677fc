/* From the TAP that lib/bringup prints to JSON. */
#include <stdlib.h>
#include <string.h>

#include "commands/bringup/bringup.h"

#define FIRST_LINE "# framewalk bringup on "
#define LAST_LINE "# done: "
#define BAIL_OUT "Bail out! "
#define DETAIL "#   "
#define HISTOGRAM "skid in instructions:"

/* What follows `prefix`, or NULL if the text does not start so. */
static const char *after(const char *text, const char *prefix)
{
	return text_starts(text, prefix) ? text + strlen(prefix) : NULL;
}

static void set_text(json_t *object, const char *key, const char *text)
{
	json_object_set_new(object, key, result_text(text));
}

static void set_number(json_t *object, const char *key, uint64_t number)
{
	json_object_set_new(object, key, json_integer((json_int_t)number));
}

/* `text` is "[CPU ]NAME[ # DIRECTIVE REASON]". */
static void read_verdict(json_t *run, bool ok, const char *text)
{
	json_t *check = result_append(run, "checks");
	const char *directive = strstr(text, " # ");
	int size = (int)(directive ? (size_t)(directive - text) : strlen(text));
	char *name = text_format("%.*s", size, text);
	const char *space = strchr(name, ' ');
	const char *result = ok ? "passed" : "failed";

	set_text(check, "name", space ? space + 1 : name);
	if (space && after(name, "cpu"))
		set_number(check, "cpu",
			   strtoull(after(name, "cpu"), NULL, 10));
	if (directive && after(directive, " # SKIP ")) {
		result = "skipped";
		set_text(check, "reason", after(directive, " # SKIP "));
	} else if (directive && after(directive, " # TODO ")) {
		result = "known";
		set_text(check, "erratum", after(directive, " # TODO "));
	}
	set_text(check, "result", result);
	set_number(run, result, result_number(run, result) + 1);
	free(name);
}

/* `text` is a list of " N=COUNT" and " FROM-TO=COUNT". */
static void read_histogram(json_t *check, const char *text)
{
	while (*text == ' ') {
		json_t *bucket = result_append(check, "skid");
		char *end;
		uint64_t from = strtoull(text + 1, &end, 10);

		set_number(bucket, "from", from);
		set_number(bucket, "to",
			   *end == '-' ? strtoull(end + 1, &end, 10) : from);
		set_number(bucket, "count",
			   *end == '=' ? strtoull(end + 1, &end, 10) : 0);
		text = end;
	}
}

/* `text` is "KEY: VALUE". */
static void read_detail(json_t *check, const char *text)
{
	static const char *const keys[] = { "expected", "seen", "spec",
					    "erratum", "note" };
	const char *histogram = after(text, "note: " HISTOGRAM);

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const char *rest = after(text, keys[i]);

		if (rest && after(rest, ": "))
			set_text(check, keys[i], after(rest, ": "));
	}
	if (histogram)
		read_histogram(check, histogram);
}

static void read_comment(struct bringup_reader *reader, const char *line)
{
	json_t *check = result_last(reader->json, "checks");

	if (after(line, DETAIL) && check) {
		read_detail(check, after(line, DETAIL));
	} else if (after(line, LAST_LINE)) {
		reader->ended = true;
	} else if (reader->planned) {
		free(reader->place);
		reader->place = text_format("%s", after(line, "# "));
	} else if (!after(line, FIRST_LINE)) {
		json_array_append_new(result_array(reader->json, "platform"),
				      result_text(after(line, "# ")));
	}
}

enum bringup_line bringup_read_line(struct bringup_reader *reader,
				    const char *line)
{
	const char *dash = strstr(line, " - ");

	if (after(line, BAIL_OUT)) {
		reader->bailed = text_format("%s", after(line, BAIL_OUT));
		return BRINGUP_NOISE;
	}
	reader->begun |= text_starts(line, FIRST_LINE);
	if (!reader->begun)
		return BRINGUP_NOISE;
	if (text_starts(line, "# ")) {
		read_comment(reader, line);
		return BRINGUP_COMMENT;
	}
	if (text_starts(line, "1..")) {
		reader->planned = true;
		set_number(reader->json, "planned",
			   strtoull(after(line, "1.."), NULL, 10));
		return BRINGUP_PLAN;
	}
	if (!dash ||
	    !(text_starts(line, "ok ") || text_starts(line, "not ok ")))
		return *line ? BRINGUP_FOREIGN : BRINGUP_NOISE;
	read_verdict(reader->json, *line == 'o', after(dash, " - "));
	return BRINGUP_VERDICT;
}
