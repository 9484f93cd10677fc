/* framewalk run */
#include "commands/mode.h"
#include "commands/shared_options.h"

static const struct option_spec option_table[] = {
	{ .group = task_group },
	{ .group = session_group },
	{ 0 },
};

/* A task that was cut short has no exit status, so the command must not give 0. */
static void conclude(struct run *run)
{
	if (!session_reached_limit(run))
		return;
	message("%s: the task reached --max-steps %s, so its output is partial",
		run->isa->name, run->options->max_steps);
	run->status = STATUS_RUN_FAILED;
}

static void emit(json_t *json, const struct run *run)
{
	run_json_start(json, run);
	run_json_end(json, run);
}

static int run(void *options)
{
	static const struct mode mode = {
		.log = { "run", .summary = "end", .transparent = true },
		.conclude = conclude,
		.emit = emit,
	};

	return mode_run(options, &mode);
}

const struct command run_command = {
	.name = "run",
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Run a task; its output and exit status are the command's",
	.description =
		"Runs a task under the firmware. Its input, output and exit status are the\n"
		"command's. Sources run on both ISAs in turn, unless --arch picks one. A fault\n"
		"is reported with its call chain, and exit status 3.",
	.example =
		"framewalk run --arch riscv64 sort.c -- --reverse <words.txt",
	.options = option_table,
	.options_size = sizeof(struct session_options),
	.run = run,
	.fits_in_image = true,
	.has_log = true,
};
