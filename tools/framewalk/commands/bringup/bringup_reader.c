/* Reads the TAP that lib/bringup prints, and writes it as JSON. */

#include "base/phrase.h"
#include "commands/bringup/bringup.h"

#define LAST_LINE "# done: "
#define BAIL_OUT "Bail out! "
#define DETAIL "#   "
#define HISTOGRAM "skid in instructions:"

/* What follows `prefix`, or NULL if the text does not start so. */
static const char *after(const char *text, const char *prefix)
{
	return text_starts(text, prefix) ? text + strlen(prefix) : NULL;
}

/* `text` is "[ISA ][CPU ]NAME[ # DIRECTIVE REASON]". */
static void read_verdict(struct bringup_reader *reader, bool ok,
			 const char *text)
{
	struct check *check = array_add(&reader->checks);
	const char *directive = strstr(text, " # ") ?: strchr(text, '\0');
	char *name = text_until(text, directive);
	const char *space = strrchr(name, ' ');

	check->name = space ? space + 1 : name;
	check->cpu = space ? after(name, "cpu") : NULL;
	check->reason = after(directive, " # SKIP ");
	check->erratum = after(directive, " # TODO ");
	check->result = ok ? CHECK_PASSED : CHECK_FAILED;
	if (check->reason)
		check->result = CHECK_SKIPPED;
	if (check->erratum)
		check->result = CHECK_KNOWN;
	reader->totals[check->result]++;
}

/* `text` is a list of " N=COUNT" and " FROM-TO=COUNT". */
static void read_histogram(struct check *check, const char *text)
{
	while (*text == ' ') {
		struct skid_bucket *bucket = array_add(&check->skid);
		char *end;

		bucket->from = strtoull(text + 1, &end, 10);
		bucket->to = *end == '-' ? strtoull(end + 1, &end, 10) :
					   bucket->from;
		bucket->count = *end == '=' ? strtoull(end + 1, &end, 10) : 0;
		text = end;
	}
}

/* `text` is "KEY: VALUE". */
static void read_detail(struct check *check, const char *text)
{
	check->expected = after(text, "expected: ") ?: check->expected;
	check->seen = after(text, "seen: ") ?: check->seen;
	check->spec = after(text, "spec: ") ?: check->spec;
	check->erratum = after(text, "erratum: ") ?: check->erratum;
	check->note = after(text, "note: ") ?: check->note;
	if (after(text, "note: " HISTOGRAM))
		read_histogram(check, after(text, "note: " HISTOGRAM));
}

static void read_comment(struct bringup_reader *reader, const char *line)
{
	size_t count = reader->checks.count;

	if (after(line, DETAIL) && count) {
		read_detail(&reader->checks.item[count - 1],
			    after(line, DETAIL));
	} else if (after(line, LAST_LINE)) {
		reader->ended = true;
	} else if (reader->has_plan) {
		reader->place = after(line, "# ");
	} else if (!after(line, BRINGUP_FIRST_LINE)) {
		words_add(&reader->platform, after(line, "# "));
	}
}

enum bringup_line bringup_read_line(struct bringup_reader *reader,
				    const char *line)
{
	const char *dash;

	line = phrase_utf8(line); /* the results keep parts of it */
	dash = strstr(line, " - ");
	if (after(line, BAIL_OUT)) {
		reader->bailed = after(line, BAIL_OUT);
		return BRINGUP_NOISE;
	}
	reader->begun |= text_starts(line, BRINGUP_FIRST_LINE);
	if (!reader->begun)
		return BRINGUP_NOISE;
	if (text_starts(line, "# ")) {
		read_comment(reader, line);
		return BRINGUP_COMMENT;
	}
	if (text_starts(line, "1..")) {
		reader->has_plan = true;
		reader->planned = strtoull(after(line, "1.."), NULL, 10);
		return BRINGUP_PLAN;
	}
	if (!dash ||
	    !(text_starts(line, "ok ") || text_starts(line, "not ok ")))
		return *line ? BRINGUP_FOREIGN : BRINGUP_NOISE;
	read_verdict(reader, *line == 'o', after(dash, " - "));
	return BRINGUP_VERDICT;
}

const char *bringup_find_verdict(const struct bringup_reader *reader,
				 const char *line)
{
	const char *next =
		text_format("not ok %zu - ", reader->checks.count + 1);

	return strstr(line, next) ?: strstr(line, next + strlen("not "));
}

const char *const bringup_result_names[CHECK_RESULTS] = { "passed", "failed",
							  "skipped", "known" };

static void emit_check(json_t *json, const struct check *check)
{
	emit_text(json, "name", check->name);
	if (check->cpu)
		emit_number(json, "cpu", strtoull(check->cpu, NULL, 10));
	emit_text(json, "reason", check->reason);
	if (check->result == CHECK_KNOWN)
		emit_text(json, "erratum", check->erratum);
	emit_text(json, "result", bringup_result_names[check->result]);
	emit_text(json, "expected", check->expected);
	emit_text(json, "seen", check->seen);
	emit_text(json, "spec", check->spec);
	emit_text(json, "erratum", check->erratum);
	emit_text(json, "note", check->note);
	array_each(bucket, &check->skid) {
		json_t *object = emit_element(json, "skid");

		emit_number(object, "from", bucket->from);
		emit_number(object, "to", bucket->to);
		emit_number(object, "count", bucket->count);
	}
}

void bringup_emit(json_t *json, const struct bringup_reader *reader)
{
	for (size_t i = 0; i < CHECK_RESULTS; i++)
		emit_number(json, bringup_result_names[i], reader->totals[i]);
	emit_words(json, "platform", &reader->platform);
	emit_array(json, "checks");
	array_each(check, &reader->checks)
		emit_check(emit_element(json, "checks"), check);
	if (reader->has_plan)
		emit_number(json, "planned", reader->planned);
}
