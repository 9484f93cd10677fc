#include "session/pack.h"

#include "session/tables.h"

/* Frees the list. */
static struct bundle_part pack_strings(struct words strings)
{
	struct buffer packed = { 0 };

	words_each(word, &strings)
		buffer_add(&packed, word, strlen(word) + 1);
	free(strings.word);
	return (struct bundle_part){ packed.bytes, packed.size };
}

/* Only the first task gets the command's arguments. */
static struct bundle pack_task(const struct run *run, const struct run *task)
{
	const struct program *program = task->program;
	struct words arguments = { 0 }, environment = { 0 }, paths = { 0 };

	words_add(&arguments, program->name);
	if (!task->number) {
		files_check_preload(run->files, program);
		words_append(&arguments, &run->options->common.task_arguments);
	}
	words_append(&environment, &run->options->files.environment);
	if (files_are_wanted(run->files, program))
		WORDS_ADD(&paths, files_program_path(run->files, program),
			  files_directory(run->files));
	return (struct bundle){
		.elf = { program->image.bytes, program->image.size },
		.arguments = pack_strings(arguments),
		.environment = pack_strings(environment),
		.paths = pack_strings(paths),
		.tables = tables_pack(run, task),
	};
}

struct bundle *pack_tasks(const struct run *run)
{
	struct bundle *tasks = resize(NULL, run->task_count, sizeof(*tasks));

	for (size_t i = 0; i < run->task_count; i++) {
		tasks[i] = pack_task(run, &run->task[i]);
		tasks[i].next = i + 1 < run->task_count ? &tasks[i + 1] : NULL;
	}
	return tasks;
}

void pack_free(struct bundle *tasks)
{
	for (const struct bundle *task = tasks; task; task = task->next) {
		free((void *)task->arguments.bytes);
		free((void *)task->environment.bytes);
		free((void *)task->paths.bytes);
		free((void *)task->tables.bytes);
	}
	free(tasks);
}
