/*
 * framewalk decode: reports on a saved log. It runs the command that the log is
 * of, with the log in the machine's place, so the reports cannot differ.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "program/compile.h"
#include "machine/replay/mend.h"
#include "report/report.h"
#include "machine/replay/unpack.h"

#define LOGGING                                                          \
	(COMMAND_RUN | COMMAND_VERIFY | COMMAND_RECORD | COMMAND_TRACE | \
	 COMMAND_SKID | COMMAND_EXPLAIN)

static struct {
	const struct options *given;
	const char *name;
	const char *path;
	struct boot boot;
	struct facts facts;
} saved;

static uint64_t losses(void)
{
	return saved.boot.damaged + saved.boot.missing;
}

static const char *counted(uint64_t count, const char *noun)
{
	return text_format("%s %s%s", report_count(count).text, noun,
			   count == 1 ? "" : "s");
}

static void report_losses(struct run *run, uint64_t left_out)
{
	const struct boot *boot = &saved.boot;

	json_object_set_new(run->json, "log",
			    json_pack("{sIsIsIsI}", "used",
				      (json_int_t)(boot->records - left_out),
				      "damaged", (json_int_t)boot->damaged,
				      "missing", (json_int_t)boot->missing,
				      "left_out", (json_int_t)left_out));
	message("%s: %s and %s%s; the report is from the other %s", saved.name,
		counted(boot->damaged, "damaged line"),
		counted(boot->missing, "missing line"),
		left_out ? text_format(", with %s that belonged to them",
				       counted(left_out, "more line")) :
			   "",
		report_count(boot->records - left_out).text);
}

/* A report may suggest commands, and a copy out of an image will be gone. */
static void hide_copies(const struct options *options)
{
	for (size_t i = 0; i < options->elves.count; i++) {
		const char **path = i ? &options->tasks.word[i - 1] :
					&options->inputs.word[0];

		if (!words_contain(&saved.given->elves, *path))
			*path = saved.facts.task[i].name ?: path_name(*path);
	}
}

static struct qemu_outcome replay(struct run *run, const struct qemu_job *job)
{
	const struct options *options = run->options;
	struct qemu_outcome outcome = { .status = STATUS_RUN_FAILED };
	uint64_t left_out;

	if (run->program->one_of_two)
		message_fail(
			STATUS_BAD_INPUT,
			"%s has lost the line that names its ISA; give --arch",
			saved.name);
	facts_check_programs(&saved.facts, run, saved.name);
	hide_copies(options);
	left_out = mend_deliver(&saved.boot, &saved.facts, job);
	if (losses())
		report_losses(run, left_out);
	if (!saved.boot.ended)
		outcome.failure = text_format("%s stops at line %" PRIu64
					      ", before the run's end",
					      saved.name, saved.boot.last_line);
	/* What is lost might be just what would have failed the check. */
	else if (losses() && (options->required.count || options->baseline))
		outcome.failure =
			"--require and --baseline cannot pass on a log that has lost lines";
	return outcome;
}

static void read_log(const struct options *options)
{
	const char *path = options->inputs.word[0];
	bool is_stdin = text_equal(path, "-");
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	const struct boot *boot = &saved.boot;

	if (fd < 0)
		message_fail(STATUS_BAD_INPUT, "%s: %m", path);
	saved.path = is_stdin ? "/dev/stdin" : path;
	saved.name = is_stdin ? "stdin" : path;
	saved.boot = boots_pick(
		fd, saved.name,
		options->boot ? strtoull(options->boot, NULL, 10) : 0);
	if (boot->boots > 1)
		message("%s holds %" PRIu64 " boots; taking boot %" PRIu64
			" (lines %" PRIu64 " to %" PRIu64 ")%s",
			saved.name, boot->boots, boot->number, boot->first_line,
			boot->last_line,
			options->boot ?
				"" :
			boot->number == boot->boots ?
				", the last; --boot N picks another" :
				", the last that reached its end; --boot N picks another");
	if (boot->format > LOG_FORMAT)
		message_fail(STATUS_BAD_INPUT,
			     "%s is in log format %" PRIu64
			     ", which is newer than this release's format %d",
			     saved.name, boot->format, LOG_FORMAT);
	saved.facts = facts_gather(boot);
}

static const struct command *logged_command(void)
{
	for (size_t i = 0; i < COMMAND_COUNT; i++)
		if (command_table[i] && (command_table[i]->bit & LOGGING) &&
		    text_equal(command_table[i]->name, saved.facts.mode))
			return command_table[i];
	message_fail(
		STATUS_BAD_INPUT,
		"%s is a log of the mode '%s', which this release cannot report on",
		saved.name, saved.facts.mode);
}

static bool is_given(const struct option_spec *spec,
		     const struct options *options)
{
	const void *member = (const char *)options + spec->member;

	if (spec->parse == option_flag)
		return *(const bool *)member;
	if (spec->parse == option_list || spec->parse == option_texts ||
	    spec->parse == option_words)
		return ((const struct words *)member)->count;
	return *(const char *const *)member;
}

static bool takes(const struct command *command, const char *option)
{
	for (const struct option_spec *spec = option_table; spec->name; spec++)
		if ((spec->commands & command->bit) &&
		    text_equal(spec->name, option))
			return true;
	return false;
}

static bool is_same_file(const char *one, const char *other)
{
	struct stat a, b;

	return !stat(one, &a) && !stat(other, &b) && S_ISREG(a.st_mode) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* The live command protects only the inputs that it knows of. */
static void protect_inputs(const struct option_spec *spec,
			   const struct options *options)
{
	const char *const *path =
		(const void *)((const char *)options + spec->member);
	struct words inputs = { 0 };

	if (spec->parse != option_text)
		return;
	words_append(&inputs, &options->elves);
	words_add(&inputs, saved.path);
	for (size_t i = 0; i < inputs.count; i++)
		if (is_same_file(*path, inputs.word[i]))
			message_fail(STATUS_BAD_INPUT,
				     "%s cannot name %s: it is also an input",
				     spec->name, *path);
}

/* decode takes every command's output options, but this log is of one command. */
static void check_options(const struct options *options,
			  const struct command *command)
{
	for (const struct option_spec *spec = option_table; spec->name;
	     spec++) {
		if (!(spec->commands & COMMAND_DECODE) ||
		    !(spec->commands & LOGGING) || !is_given(spec, options))
			continue;
		if (!takes(command, spec->name))
			message_fail(
				STATUS_BAD_INPUT,
				"%s is a log of %s, which does not take %s",
				saved.name, command->name, spec->name);
		protect_inputs(spec, options);
	}
	if (options->steps_file && !saved.facts.has_steps)
		message_fail(
			STATUS_BAD_INPUT,
			"%s has no steps for --steps: the run needed the boot argument log-steps=1",
			saved.name);
}

static void check_task_count(const struct options *options)
{
	const struct facts *facts = &saved.facts;
	struct words names = { 0 };

	/* With lines lost, a task may have left no trace. */
	if (options->elves.count == facts->task_count ||
	    (options->elves.count > facts->task_count &&
	     options->elves.count <= BUNDLE_MAX_TASKS && losses()))
		return;
	for (size_t i = 0; i < facts->task_count; i++)
		words_add(&names, facts->task[i].name ? facts->task[i].name :
							"unnamed");
	message_fail(
		STATUS_BAD_INPUT,
		"%s is a log of %s (%s); give --elf FILE once for each task, in that order",
		saved.name, counted(facts->task_count, "task"),
		words_join(&names, ", "));
}

/* Adds the options that the live command had to those that the user gives now. */
static void restore_options(struct options *options)
{
	const struct facts *facts = &saved.facts;
	const char *kernel = facts_setting(facts, "kernel");

	options->command = logged_command();
	options->inputs = options->tasks = (struct words){ 0 };
	for (size_t i = 0; i < options->elves.count; i++)
		words_add(i ? &options->tasks : &options->inputs,
			  options->elves.word[i]);
	if (!options->arch && compile_is_source(options->elves.word[0]))
		options->arch = facts->arch;
	options->max_steps = facts_setting(facts, "max-steps");
	options->max_stack = facts_setting(facts, "max-stack");
	options->period = facts_setting(facts, "period");
	options->skid = facts_setting(facts, "skid");
	options->skid_policy = facts_setting(facts, "skid-policy");
	options->seed = facts_setting(facts, "seed");
	options->kernel = kernel && text_equal(kernel, "1");
}

static int decode(const struct options *given)
{
	static const struct stand_in log = { .run = replay };
	static struct options options;

	if (given->inputs.count > 1)
		message_fail(
			STATUS_BAD_INPUT,
			"decode reads one log, not also '%s'; a task's file goes after --elf",
			given->inputs.word[1]);
	saved.given = given;
	read_log(given);
	check_options(given, logged_command());
	options = *given;
	options.elves = unpack_images(&given->elves);
	check_task_count(&options);
	restore_options(&options);
	session_replace_machine(&log);
	return options.command->run(&options);
}

const struct command decode_command = {
	.name = "decode",
	.bit = COMMAND_DECODE,
	.operands = "LOG",
	.summary = "Report on a log that was captured from a board",
	.description =
		"Reads what a terminal program saved from a board's serial line, and gives the\n"
		"report of the command that ran there. Other messages, time stamps, colours and\n"
		"the file's encoding do not matter. Damaged and missing lines are counted, and\n"
		"the rest is used. LOG may be - for stdin.",
	.example =
		"framewalk decode --elf demo.elf --folded demo.folded minicom.cap",
	.run = decode,
};
