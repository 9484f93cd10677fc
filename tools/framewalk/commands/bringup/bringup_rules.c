/* Turns the files of --baseline and --errata into the rules that the firmware reads. */
#include "base/file.h"
#include "base/phrase.h"
#include "commands/bringup/bringup.h"
#include "lib/bringup/pattern.h"
#include "lib/bringup/rules.h"

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Skips the mark with which some editors begin a file. */
static char *read_text(const char *option, const char *path)
{
	struct buffer file = file_read(path);

	if (!file.size)
		return text_format("%s", "");
	if (text_starts(file.bytes, "\xff\xfe") ||
	    text_starts(file.bytes, "\xfe\xff"))
		fail_input("%s %s is in UTF-16: save it as UTF-8", option,
			   path);
	/* A serial line gives zero bytes when a board is reset. */
	for (size_t i = 0; i < file.size; i++)
		if (!file.bytes[i] ||
		    (file.bytes[i] == '\r' && file.bytes[i + 1] != '\n'))
			file.bytes[i] = '\n';
	return file.bytes + (text_starts(file.bytes, BYTE_ORDER_MARK) ?
				     strlen(BYTE_ORDER_MARK) :
				     0);
}

static char *trim(char *line)
{
	size_t length = strlen(line);

	while (length && strchr(BLANKS "\r", line[length - 1]))
		line[--length] = '\0';
	return line + strspn(line, BLANKS);
}

/* Returns the first word, and leaves the rest. */
static char *take_word(char **line)
{
	char *word = text_before(*line, BLANKS);

	*line += strlen(word);
	*line += strspn(*line, BLANKS);
	return word;
}

static bool names_a_check(const char *pattern, const struct isa *only)
{
	isa_each(isa, only) {
		struct words names = bringup_names(isa);

		words_each(name, &names)
			if (pattern_matches(pattern, name))
				return true;
	}
	return false;
}

/* `line` is "[ISA] [flaky] PATTERN DEFECT". */
static struct user_erratum read_erratum(char *line, const char *place)
{
	struct user_erratum erratum = { .pattern = take_word(&line) };

	erratum.isa = isa_by_name(erratum.pattern);
	if (erratum.isa)
		erratum.pattern = take_word(&line);
	erratum.flaky = text_equal(erratum.pattern, RULES_FLAKY);
	if (erratum.flaky)
		erratum.pattern = take_word(&line);
	erratum.defect = phrase_printable(line);
	if (!names_a_check(erratum.pattern, erratum.isa))
		fail_input("%s: '%s' matches no check; --list names them all",
			   place, phrase_printable(erratum.pattern));
	if (!*line || strlen(line) > RULES_MAX_DEFECT)
		fail_input(
			"%s: after the pattern, say what the defect is, in at most %d bytes",
			place, RULES_MAX_DEFECT);
	return erratum;
}

static void read_errata(struct bringup_gate *gate, const char *path)
{
	char *rest = read_text("--errata", path), *line;

	for (size_t number = 1; (line = strsep(&rest, "\n")); number++) {
		line = trim(line);
		if (*line && *line != '#')
			*array_add(&gate->errata) = read_erratum(
				line, text_format("%s:%zu", path, number));
	}
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static void read_json_run(struct bringup_reader *saved, const json_t *run)
{
	const json_t *checks = json_object_get(run, "checks"), *each;
	size_t index;

	saved->begun = json_is_array(checks);
	saved->ended = !json_object_get(run, "error");
	json_array_foreach(checks, index, each) {
		struct check *check = array_add(&saved->checks);

		check->name = text_of(each, "name");
		check->reason = text_of(each, "reason");
		for (int i = 0; i < CHECK_RESULTS; i++)
			if (text_equal(text_of(each, "result"),
				       bringup_result_names[i]))
				check->result = (enum check_result)i;
	}
}

static void read_json(struct bringup_gate *gate, const char *path,
		      const char *text)
{
	json_error_t error;
	const json_t *document = json_loads(text, 0, &error), *run;
	size_t index;

	if (!document)
		fail_input(
			"--baseline %s is not what `bringup --json` prints: line %d: %s",
			path, error.line, error.text);
	if (json_integer_value(json_object_get(document, "format")) !=
	    EMIT_FORMAT)
		fail_input("--baseline %s is not in format %d", path,
			   EMIT_FORMAT);
	json_array_foreach(json_object_get(document, "runs"), index, run) {
		const struct isa *isa = isa_by_name(text_of(run, "arch"));

		if (isa)
			read_json_run(&gate->saved[isa - isa_table], run);
	}
}

/* A capture of a console may hold several boots. The last of each ISA counts. */
static void read_tap(struct bringup_gate *gate, char *rest)
{
	struct bringup_reader *saved = NULL;

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		const struct isa *isa = NULL;

		line = trim(line);
		if (text_starts(line, BRINGUP_FIRST_LINE))
			isa = isa_by_name(line + strlen(BRINGUP_FIRST_LINE));
		if (isa) {
			saved = &gate->saved[isa - isa_table];
			*saved = (struct bringup_reader){ 0 };
		}
		if (saved && !saved->ended &&
		    bringup_read_line(saved, line) == BRINGUP_FOREIGN)
			bringup_read_line(
				saved, bringup_find_verdict(saved, line) ?: "");
	}
}

static bool is_only_a_list(const struct bringup_reader *saved)
{
	return saved->checks.count &&
	       text_equal(saved->checks.item->reason ?: "", RULES_ONLY_LISTED);
}

static void read_baseline(struct bringup_gate *gate, const char *path,
			  const struct isa *only)
{
	char *text = read_text("--baseline", path);

	if (text[strspn(text, BLANKS "\r\n")] == '{')
		read_json(gate, path, text);
	else
		read_tap(gate, text);
	isa_each(isa, only) {
		const struct bringup_reader *saved =
			&gate->saved[isa - isa_table];

		if (!saved->begun)
			fail_input(
				"--baseline %s has no run of bringup on %s, as TAP or as JSON",
				path, isa->name);
		if (is_only_a_list(saved))
			fail_input(
				"--baseline %s is from --list, which runs no check",
				path);
		if (!saved->ended)
			fail_input("--baseline %s: the run on %s is incomplete",
				   path, isa->name);
		/* A verdict that the console lost would no longer be required. */
		if (saved->checks.count < saved->planned)
			fail_input(
				"--baseline %s: the run on %s has only %zu of its %lu verdicts",
				path, isa->name, saved->checks.count,
				saved->planned);
	}
}

struct bringup_gate bringup_read_gate(const struct bringup_options *options,
				      const struct isa *only)
{
	struct bringup_gate gate = { 0 };

	if (options->errata)
		read_errata(&gate, options->errata);
	if (options->baseline)
		read_baseline(&gate, options->baseline, only);
	return gate;
}

/* With several CPUs, a check has several results. NULL if it has no rule. */
static const char *rule_for(const struct bringup_gate *gate,
			    const struct isa *isa, const char *name)
{
	bool seen[CHECK_RESULTS] = { false };

	array_each(one, &gate->errata)
		if ((!one->isa || one->isa == isa) &&
		    pattern_matches(one->pattern, name))
			return text_format("%s %s %s\n",
					   one->flaky ? RULES_FLAKY :
							RULES_KNOWN,
					   name, one->defect);
	array_each(check, &gate->saved[isa - isa_table].checks)
		seen[check->result] |= text_equal(check->name, name);
	if (seen[CHECK_FAILED] || seen[CHECK_KNOWN])
		return text_format("%s %s it fails in the baseline too\n",
				   RULES_FLAKY, name);
	/* The boot CPU always skips its own start. */
	if (seen[CHECK_PASSED] &&
	    (!seen[CHECK_SKIPPED] || text_equal(name, "cpu/start")))
		return text_format("%s %s\n", RULES_PASSED, name);
	return NULL;
}

const char *bringup_rules(const struct bringup_gate *gate,
			  const struct isa *isa, const struct words *names)
{
	struct words lines = { 0 };

	words_each(name, names) {
		const char *rule = rule_for(gate, isa, name);

		if (rule)
			words_add(&lines, rule);
	}
	return lines.count ?
		       text_format(RULES_HEADER "%s", words_join(&lines, "")) :
		       NULL;
}
