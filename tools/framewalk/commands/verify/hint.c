/* The `explain` command that repeats a run up to one of its steps. */

#include <errno.h>

#include "commands/verify/verify.h"
#include "program/suite.h"
#include "walker/linux_tree.h"

static void add_option(struct words *command, const char *name,
		       const char *value)
{
	if (value)
		WORDS_ADD(command, name, value);
}

static void add_flags(struct words *command, const char *name,
		      const struct words *flags)
{
	if (flags->count)
		WORDS_ADD(command, name, words_quote(flags));
}

/* A task counts only its own steps, so it can be explained alone. */
static void add_program(struct words *command, const struct run *task)
{
	const struct session_options *options = task->options;

	if (options->suggested_paths.count)
		words_add(command, options->suggested_paths.word[task->number]);
	else if (task->number)
		words_add(command, options->tasks.word[task->number - 1]);
	else if (options->common.operands.count)
		words_append(command, &options->common.operands);
	else if (compile_is_source(task->program->name))
		words_add(command, suite_source());
	else
		words_add(command, task->program->path);
	WORDS_ADD(command, "--arch", task->isa->name);
	add_option(command, "--cc", options->compile.cc);
	if (options->compile.optimization)
		words_add(command,
			  text_format("-O%s", options->compile.optimization));
	add_flags(command, "--cflags", &options->compile.cflags);
	add_option(command, "--libc", options->compile.libc);
	add_option(command, "--sysroot", options->files.sysroot);
	words_each(path, &options->files.files)
		add_option(command, "--file", path);
	words_each(setting, &options->files.environment)
		add_option(command, "--env", setting);
}

/* `walker` is one of the user's own. */
static void add_own_walker(struct words *command, const struct run *task,
			   const char *walker)
{
	const struct walker_options *options = &task->options->walkers;
	const char *origin = own_walker_origin(options, task->isa, walker);

	if (own_walker_command(options, walker)) {
		WORDS_ADD(command, "--walker-command", origin);
		if (options->timeout > 0)
			WORDS_ADD(command, "--walker-timeout",
				  text_format("%g", options->timeout));
		return;
	}
	if (text_equal(walker, OWN_WALKER_LINUX)) {
		WORDS_ADD(command, "--linux", options->linux_tree);
		add_option(command, "--linux-entry", options->linux_entry);
	} else {
		WORDS_ADD(command, "--walker", origin);
		if (options->direct)
			words_add(command, "--walker-direct");
	}
	words_each(path, &options->sources)
		if (text_equal(walker, OWN_WALKER_LINUX) ||
		    !linux_tree_owns(options, path))
			WORDS_ADD(command, "--walker-source", path);
	add_flags(command, "--walker-cflags", &options->cflags);
}

/* It may keep state, so it must first walk the steps that it has walked here. */
static void add_history(struct words *command, const struct run *task)
{
	const struct verify_options *options = verify_options(task);
	const struct results *results = task->state;

	words_add(command, "--history");
	words_each(name, verify_only(options))
		WORDS_ADD(command, "--only", name);
	if (results->choice.visits)
		WORDS_ADD(command, "--visits",
			  text_format("%" PRIu64, results->choice.visits));
	if (results->choice.period)
		WORDS_ADD(command, "--period",
			  text_format("%" PRIu64, results->choice.period));
}

static void add_walker(struct words *command, const struct run *task,
		       const char *walker)
{
	const char *against = verify_options(task)->against;

	/* Unless one is named, all the usual walkers would be drawn too. */
	if (against && own_walker_is_built_in(against) &&
	    !text_equal(against, walker))
		WORDS_ADD(command, "--walker", against);
	else if (!own_walker_is_built_in(walker))
		WORDS_ADD(command, "--walker", "exact");
	if (own_walker_is_built_in(walker)) {
		WORDS_ADD(command, "--walker", walker);
	} else if (words_contain(&task->options->walkers.functions, walker)) {
		WORDS_ADD(command, "--walker-function", walker);
	} else if (own_walker_origin(&task->options->walkers, task->isa,
				     walker)) {
		add_own_walker(command, task, walker);
		add_history(command, task);
	}
}

static void add_machine(struct words *command,
			const struct session_options *options)
{
	add_option(command, "--machine", options->machine.name);
	add_option(command, "--cpu", options->machine.cpu);
	add_option(command, "--bios", options->machine.bios);
	add_option(command, "--qemu", options->machine.qemu);
}

struct words hint_run(const struct run *task)
{
	const struct verify_options *verify = verify_options(task);
	const struct session_options *options = task->options;
	struct words words = { 0 };

	if (verify->playback)
		return verify->recorded_hints.item[task->number];
	add_program(&words, task);
	add_machine(&words, options);
	if (!task->number && options->common.task_arguments.count) {
		words_add(&words, "--");
		words_append(&words, &options->common.task_arguments);
	}
	return words;
}

char *hint_command(const struct run *task, const char *walker, uint64_t step)
{
	const struct session_options *options = task->options;
	struct words run = hint_run(task), command = { 0 };
	size_t i = 0;

	WORDS_ADD(&command, program_invocation_name, "explain");
	for (; i < run.count && !text_equal(run.word[i], "--"); i++)
		words_add(&command, run.word[i]);
	add_walker(&command, task, walker);
	add_option(&command, "--max-stack", options->max_stack);
	WORDS_ADD(&command, "--step", text_format("%" PRIu64, step));
	for (; i < run.count; i++)
		words_add(&command, run.word[i]);
	return words_quote(&command);
}
