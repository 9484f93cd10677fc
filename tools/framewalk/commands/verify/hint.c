/* The `explain` command that repeats a run up to one of its steps. */
#include <errno.h>
#include <inttypes.h>

#include "walker/own_walker.h"
#include "commands/verify/verify.h"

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
	const struct options *options = task->options;

	if (task->number)
		words_add(command, options->tasks.word[task->number - 1]);
	else if (options->inputs.count)
		words_append(command, &options->inputs);
	else
		words_add(command, task->program->path);
	WORDS_ADD(command, "--arch", task->program->isa->name);
	add_option(command, "--cc", options->cc);
	if (options->optimization)
		words_add(command, text_format("-O%s", options->optimization));
	add_flags(command, "--cflags", &options->cflags);
}

static void add_walker(struct words *command, const struct options *options,
		       const char *walker)
{
	struct words names = own_walker_names(options);

	/* Unless one is named, all the usual walkers would be drawn too. */
	WORDS_ADD(command, "--walker",
		  own_walker_is_built_in(walker) ? walker : "exact");
	for (size_t i = 0; i < names.count; i++) {
		if (!text_equal(names.word[i], walker))
			continue;
		if (i == options->walker_files.count) {
			WORDS_ADD(command, "--linux", options->linux_tree);
		} else {
			WORDS_ADD(command, "--walker",
				  options->walker_files.word[i]);
			for (size_t n = 0; n < options->walker_sources.count;
			     n++)
				WORDS_ADD(command, "--walker-source",
					  options->walker_sources.word[n]);
		}
		add_flags(command, "--walker-cflags", &options->walker_cflags);
	}
}

static void add_machine(struct words *command, const struct options *options)
{
	add_option(command, "--max-stack", options->max_stack);
	add_option(command, "--machine", options->machine);
	add_option(command, "--cpu", options->cpu);
	add_option(command, "--bios", options->bios);
	add_option(command, "--qemu", options->qemu);
}

char *hint_command(const struct run *task, const char *walker, uint64_t step)
{
	const struct options *options = task->options;
	struct words command = { 0 };

	WORDS_ADD(&command, program_invocation_name, "explain");
	add_program(&command, task);
	add_walker(&command, options, walker);
	add_machine(&command, options);
	WORDS_ADD(&command, "--step", text_format("%" PRIu64, step));
	if (!task->number && options->task_arguments.count) {
		words_add(&command, "--");
		words_append(&command, &options->task_arguments);
	}
	return words_quote(&command);
}
