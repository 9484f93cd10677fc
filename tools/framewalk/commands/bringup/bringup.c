/*
 * framewalk bringup. The firmware does the checking, and prints TAP. This passes
 * that on as it comes; for two ISAs it joins their streams into one.
 */
#include "commands/bringup/bringup.h"

#include "commands/shared_options.h"
#include "lib/bringup/pattern.h"

#define PATTERN_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_/*?,"
#define MAX_PATTERNS_LENGTH 800
#define RAW_EVENT_BITS 48

/*
 * QEMU's counters read as nanoseconds, but wrap by instructions. The two agree
 * only if an instruction takes one nanosecond.
 */
#define RISCV_ICOUNT_SHIFT "0"

static const struct option_spec option_table[] = {
	{ "--list", NULL, OPTION(flag, bringup_options, list),
	  .help = "Name the checks, and run none" },
	{ "--filter", "PATTERN", OPTION(texts, bringup_options, filters),
	  .help = "Run only the checks that match (repeatable)" },
	{ "--skip", "PATTERN", OPTION(texts, bringup_options, skips),
	  .help = "Leave out the checks that match (repeatable)" },
	{ "--require", "PATTERN", OPTION(texts, bringup_options, required),
	  .help = "Fail a check that matches, if it is skipped (repeatable)" },
	{ "--baseline", "FILE", OPTION(input, bringup_options, baseline),
	  .help = "Fail only for what has got worse since this TAP or JSON" },
	{ "--errata", "FILE", OPTION(input, bringup_options, errata),
	  .help = "The machine's own known defects: PATTERN DEFECT on each line" },
	{ "--raw-event", "CODE", OPTION(text, bringup_options, raw_event),
	  .help = "riscv64: a raw PMU event that counts in any loop" },
	{ "--quick", NULL, OPTION(flag, bringup_options, quick),
	  .help = "A short run, for FPGAs and RTL simulators" },
	{ "--strict", NULL, OPTION(flag, bringup_options, strict),
	  .help = "Count the platform's known defects as failures" },
	{ "--smp", "N", OPTION(number, bringup_options, machine.smp),
	  .least = 1, .most = 64,
	  .help = "How many harts or CPUs to check. Default: 1, with a second as its partner" },
	{ .group = arch_group },
	OPTION_GROUP(timeout_group, bringup_options, machine),
	OPTION_GROUP(machine_group, bringup_options, machine),
	{ .group = output_group },
	{ 0 },
};

struct checker {
	const struct bringup_options *options;
	struct bringup_gate gate;
	struct words arguments;
	struct words chosen[ISA_COUNT]; /* the names of the checks to run */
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

	words_each(pattern, patterns) {
		if (!*pattern || pattern[strspn(pattern, PATTERN_CHARACTERS)])
			fail_input(
				"--%s '%s': a pattern is part of a check's name, with * and ? as wildcards",
				key, pattern);
	}
	if (!patterns->count)
		return 0;
	joined = words_join(patterns, ",");
	words_add_setting(arguments, key, joined);
	return strlen(joined);
}

/* Boot arguments are decimal. */
static const char *read_raw_event(const char *text)
{
	bool hex = text_starts(text, "0x");
	uint64_t code = strtoull(text, NULL, hex ? 16 : 10);
	const char *digits = hex ? text + 2 : text;

	if (digits[strspn(digits,
			  hex ? "0123456789abcdefABCDEF" : "0123456789")] ||
	    !code || code >> RAW_EVENT_BITS)
		fail_input(
			"--raw-event needs a number above 0 of at most %d bits, such as 0x200, not '%s'",
			RAW_EVENT_BITS, text);
	return text_format("%" PRIu64, code);
}

static struct words boot_arguments(const struct bringup_options *options)
{
	struct words arguments = { 0 };
	size_t length;

	words_add(&arguments, "mode=bringup");
	length = add_patterns(&arguments, "filter", &options->filters);
	length += add_patterns(&arguments, "skip", &options->skips);
	length += add_patterns(&arguments, "require", &options->required);
	if (length > MAX_PATTERNS_LENGTH)
		fail_input(
			"--filter, --skip and --require take at most %d characters in all",
			MAX_PATTERNS_LENGTH);
	if (options->list)
		words_add(&arguments, "list=1");
	if (options->quick)
		words_add(&arguments, "quick=1");
	if (options->strict)
		words_add(&arguments, "strict=1");
	if (options->raw_event)
		words_add_setting(&arguments, "raw-event",
				  read_raw_event(options->raw_event));
	words_add_setting(&arguments, "cpus", options->machine.smp);
	return arguments;
}

static bool matches_any(const struct words *patterns, const char *name)
{
	return pattern_matches(words_join(patterns, ","), name);
}

static bool will_run(const struct checker *checker, const char *pattern)
{
	for (size_t i = 0; i < ISA_COUNT; i++)
		words_each(name, &checker->chosen[i])
			if (pattern_matches(pattern, name))
				return true;
	return false;
}

/* A run of no check, or a requirement of none, would always pass. */
static void choose_checks(struct checker *checker, const struct isa *only)
{
	const struct bringup_options *options = checker->options;

	isa_each(isa, only) {
		struct words names = bringup_names(isa);

		words_each(name, &names)
			if ((!options->filters.count ||
			     matches_any(&options->filters, name)) &&
			    !matches_any(&options->skips, name))
				words_add(&checker->chosen[isa - isa_table],
					  name);
	}
	if (!will_run(checker, "*"))
		fail_input(
			"--filter and --skip leave no check; --list names them all");
	words_each(patterns, &options->required) {
		char *rest = text_format("%s", patterns);

		for (const char *one; (one = strsep(&rest, ","));)
			if (!will_run(checker, one))
				fail_input(
					"--require '%s' matches no check that runs; --list names them all",
					one);
	}
}

static bool prints_tap(const struct bringup_options *options)
{
	return !options->common.json && !options->list;
}

static void print_line(struct checker *checker, enum bringup_line kind,
		       const char *line)
{
	if (kind == BRINGUP_NOISE || (checker->joined && kind == BRINGUP_PLAN))
		return;
	if (checker->joined && kind == BRINGUP_VERDICT)
		printf("%sok %lu - %s%s\n", *line == 'o' ? "" : "not ",
		       checker->verdicts, checker->isa->name,
		       strstr(line, " - ") + strlen(" -"));
	else
		puts(line);
	fflush(stdout);
}

static bool take_line(void *context, const char *line)
{
	struct checker *checker = context;
	enum bringup_line kind = bringup_read_line(&checker->reader, line);
	const char *verdict =
		kind == BRINGUP_FOREIGN ?
			bringup_find_verdict(&checker->reader, line) :
			NULL;

	if (verdict)
		return take_line(checker, text_until(line, verdict)) &&
		       take_line(checker, verdict);
	checker->verdicts += kind == BRINGUP_VERDICT;
	if (kind == BRINGUP_FOREIGN)
		message("%s: the console says: %s", checker->isa->name, line);
	else if (prints_tap(checker->options))
		print_line(checker, kind, line);
	return !checker->reader.ended && !checker->reader.bailed;
}

/* Why the run gives no whole result, or NULL. */
static const char *find_failure(const struct bringup_reader *reader,
				const char *outcome)
{
	if (reader->bailed)
		return reader->bailed;
	if (outcome && reader->place)
		return text_format("at %s: %s", reader->place, outcome);
	if (outcome || reader->checks.count == reader->planned)
		return outcome;
	return text_format("%lu checks were planned, but %zu reported",
			   reader->planned, reader->checks.count);
}

static void list_names(struct checker *checker)
{
	array_each(check, &checker->reader.checks) {
		if (!words_contain(&checker->listed, check->name)) {
			words_add(&checker->listed, check->name);
			puts(check->name);
		}
	}
}

static enum status check_isa(struct checker *checker)
{
	const struct bringup_options *options = checker->options;
	const char *arch = checker->isa->name;
	struct machine_job job = {
		.options = &options->machine,
		.isa = checker->isa,
		.one_of_two = checker->joined,
		.icount_shift =
			text_equal(arch, "riscv64") ? RISCV_ICOUNT_SHIFT : NULL,
		.boot_arguments = checker->arguments,
		.text_initrd = bringup_rules(
			&checker->gate, checker->isa,
			&checker->chosen[checker->isa - isa_table]),
		.take_line = take_line,
		.context = checker,
	};

	struct machine_outcome outcome;
	const char *failure;

	checker->reader = (struct bringup_reader){ 0 };
	outcome = machine_run(&job);
	failure = find_failure(&checker->reader, outcome.failure);
	if (options->common.json) {
		json_t *json = emit_run(arch);

		bringup_emit(json, &checker->reader);
		emit_text(json, "error", failure);
	}
	if (failure) {
		if (prints_tap(options))
			printf("Bail out! %s: %s\n", arch, failure);
		message("%s: %s", arch, failure);
		return outcome.failure ? outcome.status : STATUS_RUN_FAILED;
	}
	if (options->list && !options->common.json)
		list_names(checker);
	return checker->reader.totals[CHECK_FAILED] ? STATUS_CHECK_FAILED :
						      STATUS_DONE;
}

static int bringup(void *given)
{
	struct bringup_options *options = given;
	struct isa_choice choice = isa_choose(options->common.arch);
	struct checker checker = { .options = options,
				   .arguments = boot_arguments(options) };
	bool is_image = !machine_choose(&options->machine)->gives_log;
	enum status worst = STATUS_DONE;

	machine_narrow(&choice, &options->machine);
	choose_checks(&checker, choice.only);
	checker.gate = bringup_read_gate(options, choice.only);
	checker.joined = !choice.only;
	if (!options->machine.smp && !is_image) {
		words_add(&checker.arguments, "cpus=1");
		options->machine.smp = "2";
	}
	isa_each(isa, choice.only) {
		enum status status;

		if (is_image && !checker.chosen[isa - isa_table].count) {
			message("%s: no check matches, so there is no image",
				isa->name);
			continue;
		}
		checker.isa = isa;
		status = check_isa(&checker);
		if (status > worst)
			worst = status;
		if (worst > STATUS_CHECK_FAILED)
			break;
	}
	if (is_image)
		return worst;
	if (options->common.json)
		emit_print();
	else if (prints_tap(options) && checker.joined &&
		 worst <= STATUS_CHECK_FAILED)
		printf("1..%lu\n", checker.verdicts);
	return worst;
}

const struct command bringup_command = {
	.name = "bringup",
	.operands = "",
	.summary = "Check that a machine's traps, timers and PMU can profile",
	.description =
		"Checks user mode, traps, timers and the PMU on every CPU, and prints TAP. Each\n"
		"failure says what was expected, what was seen, and which specification says so.\n"
		"A defect that the errata table lists for the platform is an expected failure;\n"
		"any other gives exit status 1. A PATTERN matches whole parts of a check's name,\n"
		"and may have * and ?. To check a board, see `framewalk image`.",
	.example = "framewalk bringup --arch riscv64 --smp 4 --filter pmu",
	.options = option_table,
	.options_size = sizeof(struct bringup_options),
	.run = bringup,
	.fits_in_image = true,
};
