/*
 * framewalk bringup. The firmware does the checking, and prints TAP. This passes
 * that on as it comes; for two ISAs it joins their streams into one.
 */
#include "commands/bringup/bringup.h"

#include <stdio.h>
#include <string.h>

#include "program/program.h"
#include "machine/machine.h"

#define PATTERN_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_/*?,"
#define MAX_PATTERNS_LENGTH 800

/*
 * QEMU's counters read as nanoseconds, but wrap by instructions. The two agree
 * only if an instruction takes one nanosecond.
 */
#define RISCV_ICOUNT_SHIFT "0"

struct session {
	const struct options *options;
	const struct isa *isa;
	bool joined; /* both ISAs run */
	uint64_t verdicts; /* so far, on both */
	struct words listed;
	struct bringup_reader reader;
};

static size_t add_patterns(struct words *arguments, const char *key,
			   const struct words *patterns)
{
	char *joined;

	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->word[i];

		if (!*pattern || pattern[strspn(pattern, PATTERN_CHARACTERS)])
			message_fail(
				STATUS_BAD_INPUT,
				"--%s '%s': a pattern is part of a check's name, with * and ? as wildcards",
				key, pattern);
	}
	if (!patterns->count)
		return 0;
	joined = words_join(patterns, ",");
	words_add(arguments, text_format("%s=%s", key, joined));
	return strlen(joined);
}

struct words bringup_boot_arguments(const struct options *options)
{
	struct words arguments = { 0 };
	size_t length;

	words_add(&arguments, "mode=bringup");
	length = add_patterns(&arguments, "filter", &options->filters);
	length += add_patterns(&arguments, "skip", &options->skips);
	if (length > MAX_PATTERNS_LENGTH)
		message_fail(
			STATUS_BAD_INPUT,
			"--filter and --skip take at most %d characters in all",
			MAX_PATTERNS_LENGTH);
	if (options->list)
		words_add(&arguments, "list=1");
	if (options->quick)
		words_add(&arguments, "quick=1");
	if (options->strict)
		words_add(&arguments, "strict=1");
	if (options->smp)
		words_add(&arguments, text_format("cpus=%s", options->smp));
	return arguments;
}

static bool prints_tap(const struct options *options)
{
	return !options->json && !options->list;
}

static void print_line(struct session *session, enum bringup_line kind,
		       const char *line)
{
	if (kind == BRINGUP_NOISE || (session->joined && kind == BRINGUP_PLAN))
		return;
	if (session->joined && kind == BRINGUP_VERDICT)
		printf("%sok %lu - %s%s\n", *line == 'o' ? "" : "not ",
		       session->verdicts, session->isa->name,
		       strstr(line, " - ") + strlen(" -"));
	else
		puts(line);
	fflush(stdout);
}

static bool take_line(void *context, const char *line)
{
	struct session *session = context;
	enum bringup_line kind = bringup_read_line(&session->reader, line);

	session->verdicts += kind == BRINGUP_VERDICT;
	if (kind == BRINGUP_FOREIGN)
		message("%s: the console says: %s", session->isa->name, line);
	else if (prints_tap(session->options))
		print_line(session, kind, line);
	return !session->reader.ended && !session->reader.bailed;
}

/* Why the run gives no whole result, or NULL. */
static const char *find_failure(const struct bringup_reader *reader,
				const char *outcome)
{
	size_t checks =
		json_array_size(json_object_get(reader->json, "checks"));
	uint64_t planned = result_number(reader->json, "planned");

	if (reader->bailed)
		return reader->bailed;
	if (outcome && reader->place)
		return text_format("at %s: %s", reader->place, outcome);
	if (outcome || checks == planned)
		return outcome;
	return text_format("%lu checks were planned, but %zu reported", planned,
			   checks);
}

static void list_names(struct session *session, const json_t *checks)
{
	for (size_t i = 0; i < json_array_size(checks); i++) {
		const char *name =
			result_string(json_array_get(checks, i), "name");

		if (!words_contain(&session->listed, name)) {
			words_add(&session->listed, name);
			puts(name);
		}
	}
}

static enum status check_isa(struct session *session, json_t *runs)
{
	const struct options *options = session->options;
	const char *arch = session->isa->name;
	struct qemu_job job = {
		.options = options,
		.isa = session->isa,
		.icount_shift =
			text_equal(arch, "riscv64") ? RISCV_ICOUNT_SHIFT : NULL,
		.boot_arguments = bringup_boot_arguments(options),
		.take_line = take_line,
		.context = session,
	};
	json_t *run = json_pack("{ss si si si si s[] s[]}", "arch", arch,
				"passed", 0, "failed", 0, "skipped", 0, "known",
				0, "platform", "checks");
	struct qemu_outcome outcome;
	const char *failure;

	json_array_append_new(runs, run);
	session->reader = (struct bringup_reader){ .json = run };
	outcome = qemu_run(&job);
	failure = find_failure(&session->reader, outcome.failure);
	if (failure) {
		json_object_set_new(run, "error", result_text(failure));
		if (prints_tap(options))
			printf("Bail out! %s: %s\n", arch, failure);
		message("%s: %s", arch, failure);
		return outcome.failure ? outcome.status : STATUS_RUN_FAILED;
	}
	if (options->list && !options->json)
		list_names(session, json_object_get(run, "checks"));
	return result_number(run, "failed") ? STATUS_CHECK_FAILED : STATUS_DONE;
}

static int bringup(const struct options *options)
{
	const struct isa *only = program_only_isa(options);
	struct session session = { .options = options, .joined = !only };
	enum status worst = STATUS_DONE;
	json_t *runs = json_array();

	for (size_t i = 0; i < ISA_COUNT && worst <= STATUS_CHECK_FAILED; i++) {
		enum status status;

		session.isa = &isa_table[i];
		if (only && only != session.isa)
			continue;
		status = check_isa(&session, runs);
		if (status > worst)
			worst = status;
	}
	if (worst <= STATUS_CHECK_FAILED && !session.verdicts)
		message_fail(
			STATUS_BAD_INPUT,
			"--filter and --skip leave no check; --list names them all");
	if (options->json)
		result_print_json(runs);
	else if (prints_tap(options) && !only && worst <= STATUS_CHECK_FAILED)
		printf("1..%lu\n", session.verdicts);
	return worst;
}

const struct command bringup_command = {
	.name = "bringup",
	.bit = COMMAND_BRINGUP,
	.operands = "",
	.summary = "Check that a machine's traps, timers and PMU can profile",
	.description =
		"Checks user mode, traps, timers and the PMU on every CPU, and prints TAP. Each\n"
		"failure says what was expected, what was seen, and which specification says so.\n"
		"A defect that the errata table lists for the platform is an expected failure;\n"
		"any other gives exit status 1. A PATTERN matches whole parts of a check's name,\n"
		"and may have * and ?. To check a board, see `framewalk image`.",
	.example = "framewalk bringup --arch riscv64 --smp 4 --filter pmu",
	.run = bringup,
};
