/* framewalk replay: verify, with a recording in the machine's place. */
#include "base/phrase.h"
#include "commands/shared_options.h"
#include "commands/verify/verify.h"
#include "program/elf_check.h"

static const struct option_spec option_table[] = {
	{ "--walker", "NAME", OPTION(list, session_options, walkers.names),
	  .choices = WALKER_BUILT_INS " " WALKER_PEERS,
	  .help = "A walker to judge (repeatable): linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact, cfi, code, sframe (s390x), libdw or gdb. Default: Linux's, frame and exact" },
	{ .group = verify_pipe_group },
	{ .group = verify_report_group },
	{ "--max-stack", "N", OPTION(number, session_options, max_stack),
	  .least = 1, .most = LOG_MAX_STACK,
	  .help = "The most entries in a chain. Default: as in the recorded run" },
	OPTION_GROUP(timeout_group, session_options, machine),
	{ .group = output_group },
	{ 0 },
};

/* A recording's words are only ever printed. */
static struct words words_of(const json_t *array)
{
	struct words words = { 0 };

	for (size_t i = 0; i < json_array_size(array); i++)
		words_add(&words,
			  phrase_printable(
				  json_string_value(json_array_get(array, i)) ?:
					  ""));
	return words;
}

static void restore_options(struct verify_options *options,
			    const struct playback *playback)
{
	struct session_options *session = &options->session;
	const json_t *tasks = json_object_get(playback->head, "tasks");
	const char *max_stack =
		json_string_value(json_object_get(playback->head, "max_stack"));

	if (max_stack && !session->max_stack)
		options_set(&session->common,
			    options_find(&session->common, "--max-stack"),
			    max_stack);
	options->period =
		json_string_value(json_object_get(playback->head, "period"));
	session->common.operands = (struct words){ 0 };
	for (size_t i = 0; i < playback->programs.count; i++) {
		const char *path = playback->programs.word[i];
		struct buffer file = file_read(path);

		elf_check_task(phrase("the program in %s", playback->name),
			       &file);
		free(file.bytes);
		words_add(i ? &session->tasks : &session->common.operands,
			  path);
		*array_add(&options->recorded_hints) = words_of(
			json_object_get(json_array_get(tasks, i), "explain"));
	}
	options->recorded_only =
		words_of(json_object_get(playback->head, "only"));
	session->recorded_names = playback->program_names;
	session->files.sysroot = playback->sysroot;
}

static int replay(void *given)
{
	static struct playback playback;
	struct verify_options *options = given;
	const struct words *operands = &options->session.common.operands;

	if (operands->count > 1)
		fail_input("replay reads one recording, not also '%s'",
			   operands->word[1]);
	playback_open(&playback, operands->word[0]);
	restore_options(options, &playback);
	options->playback = &playback;
	options->session.machine.replacement = &playback.machine;
	return verify_command.run(options);
}

const struct command replay_command = {
	.name = "replay",
	.operands = "RECORDING",
	.summary = "Judge walkers against a recording, with no emulator",
	.description =
		"Reads the steps that `verify --save` has kept, runs each walker on the host, and\n"
		"gives verify's report and checks. The recording holds the program and its\n"
		"libraries, so nothing else is needed. RECORDING may be - for stdin.",
	.example =
		"framewalk replay demo.rec --walker-command ./my_walker --require my_walker",
	.options = option_table,
	.options_size = sizeof(struct verify_options),
	.run = replay,
};
