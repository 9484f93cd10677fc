/* framewalk run */
#include "session/session.h"

/* A task that was cut short has no exit status, and 0 would pass for one. */
static void conclude(struct run *run)
{
	if (!text_equal(result_string(run->json, "result"), "max-steps"))
		return;
	message("%s: the task reached --max-steps %s, so its output is partial",
		run->program->isa->name, run->options->max_steps);
	run->status = STATUS_RUN_FAILED;
}

static int run(const struct options *options)
{
	static const struct mode mode = {
		.name = "run",
		.summary = "end",
		.transparent = true,
		.conclude = conclude,
	};

	return session_run(options, &mode);
}

const struct command run_command = {
	.name = "run",
	.bit = COMMAND_RUN,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Run a task; its output and exit status are the command's",
	.description =
		"Runs a task under the firmware. Its input, output and exit status are the\n"
		"command's. Sources run on both ISAs in turn, unless --arch picks one. A fault\n"
		"is reported with its call chain, and exit status 3.",
	.example =
		"framewalk run --arch riscv64 sort.c -- --reverse <words.txt",
	.run = run,
};
