/*
 * framewalk decode: reports on a saved log. It runs the command that the log is
 * of, with the log in the machine's place, so the reports cannot differ.
 */
#include <sys/stat.h>

#include "base/phrase.h"
#include "commands/record/record.h"
#include "commands/shared_options.h"
#include "machine/replay/replay.h"

struct decode_options {
	struct common_options common;
	struct words elves;
	const char *boot;
	struct compile_options compile; /* the logged command parses them again */
	struct files_options files;
};

static const struct option_spec option_table[] = {
	{ .all_for_report = true },
	{ "--elf", "FILE", OPTION(inputs, decode_options, elves),
	  .help = "The task that ran, for names and lines (repeatable, one for each task)" },
	{ "--boot", "N", OPTION(number, decode_options, boot), .least = 1,
	  .most = OPTION_ANY_NUMBER,
	  .help = "Which boot to read, if the log holds several" },
	{ .group = arch_group },
	OPTION_GROUP(compile_group, decode_options, compile),
	OPTION_GROUP(sysroot_group, decode_options, files),
	{ .group = output_group },
	{ 0 },
};

static const struct command *
logged_command(const struct command *const *commands, const struct replay *log)
{
	for (; *commands; commands++)
		if ((*commands)->has_log &&
		    text_equal((*commands)->name, log->facts.mode))
			return *commands;
	fail_input(
		"%s is a log of the mode '%s', which this release cannot report on",
		log->name, log->facts.mode);
}

/* The logged command would protect only the inputs that it knows of. */
static void protect_inputs(const struct decode_options *options,
			   const struct replay *log, const char *option,
			   const char *path)
{
	bool is_input = file_is_same(path, log->path);
	struct stat status;

	for (size_t i = 0; i < options->elves.count; i++)
		is_input |= file_is_same(path, options->elves.word[i]);
	if (is_input && !stat(path, &status) && S_ISREG(status.st_mode))
		fail_input("%s cannot name %s: it is also an input", option,
			   path);
}

/* decode takes every command's output options, but this log is of one command. */
static void pass_options(const struct decode_options *options,
			 const struct replay *log,
			 struct common_options *logged)
{
	const struct common_options *own = &options->common;

	array_each(spec, &own->specs) {
		const char *value = options_given(own, spec->name);

		if (value && spec->for_report &&
		    !options_find(logged, spec->name))
			fail_input("%s is a log of %s, which does not take %s",
				   log->name, logged->command->name,
				   spec->name);
		if (value &&
		    (spec->parse == option_text || spec->parse == option_input))
			protect_inputs(options, log, spec->name, value);
	}
	array_each(given, &own->given) {
		const struct option_spec *spec =
			options_find(logged, given->name);

		if (spec)
			options_set(logged, spec, given->value);
	}
	if (options_given(own, "--steps") && !log->facts.has_steps)
		fail_input(
			"%s has no steps for --steps: the run needed the boot argument log-steps=1",
			log->name);
}

static void check_task_count(const struct replay *log, size_t count)
{
	const struct facts *facts = &log->facts;
	struct words names = { 0 };

	/* With lines lost, a task may have left no trace. */
	if (count == facts->task_count ||
	    (count > facts->task_count && count <= BUNDLE_MAX_TASKS &&
	     replay_has_losses(log)))
		return;
	for (size_t i = 0; i < facts->task_count; i++)
		words_add(&names, facts->task[i].name ?: "unnamed");
	fail_input(
		"%s is a log of %s (%s); give --elf FILE once for each task, in that order",
		log->name, phrase_counted(facts->task_count, "task"),
		words_join(&names, ", "));
}

static void set_tasks(struct session_options *session, const struct replay *log,
		      const struct words *elves)
{
	struct words paths = unpack_images(elves, &session->files.carried);

	check_task_count(log, paths.count);
	for (size_t i = 0; i < paths.count; i++) {
		const char *path = paths.word[i];

		words_add(i ? &session->tasks : &session->common.operands,
			  path);
		/* A copy out of an image will be gone when the user reads the report. */
		if (!words_contain(elves, path))
			path = log->facts.task[i].name ?: path_name(path);
		words_add(&session->suggested_paths, path);
	}
	if (!session->common.arch && compile_is_source(paths.word[0]))
		session->common.arch = log->facts.arch;
}

/* Sets, from the log, the live command's options that affect its report. */
static void restore_options(struct session_options *session,
			    const struct facts *facts)
{
	session->max_steps = facts->max_steps;
	session->max_stack = facts->max_stack;
	if (session->common.command == &record_command) {
		struct record_options *record =
			(struct record_options *)session;

		record->period = facts->period;
		record->kernel = facts->kernel &&
				 text_equal(facts->kernel, "1");
	}
}

static int decode(void *given)
{
	static struct replay log;
	const struct decode_options *options = given;
	const struct common_options *own = &options->common;
	struct session_options *logged;

	if (own->operands.count > 1)
		fail_input(
			"decode reads one log, not also '%s'; a task's file goes after --elf",
			own->operands.word[1]);
	replay_open(&log, own->operands.word[0],
		    options->boot ? strtoull(options->boot, NULL, 10) : 0);
	logged = (struct session_options *)options_new(
		own->commands, logged_command(own->commands, &log));
	pass_options(options, &log, &logged->common);
	set_tasks(logged, &log, &options->elves);
	restore_options(logged, &log.facts);
	/* What is lost might be just what would have failed the check. */
	if (options_given(own, "--require") || options_given(own, "--baseline"))
		log.failure_on_loss =
			"--require and --baseline cannot pass on a log that has lost lines";
	logged->machine.replacement = &log.machine;
	return logged->common.command->run(logged);
}

const struct command decode_command = {
	.name = "decode",
	.operands = "LOG",
	.summary = "Report on a log that was captured from a board",
	.description =
		"Reads what a terminal program saved from a board's serial line, and gives the\n"
		"report of the command that ran there. Other messages, time stamps, colours and\n"
		"the file's encoding do not matter. Damaged and missing lines are counted, and\n"
		"the rest is used. LOG may be - for stdin.",
	.example =
		"framewalk decode --elf demo.elf --folded demo.folded minicom.cap",
	.options = option_table,
	.options_size = sizeof(struct decode_options),
	.run = decode,
};
