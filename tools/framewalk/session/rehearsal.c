#include "session/rehearsal.h"

#include "base/phrase.h"
#include "session/answers.h"
#include "session/input.h"
#include "session/pack.h"
#include "session/tables.h"

/* The search for libraries ends here: stepping so far would take hours. */
#define FURTHEST_STEP "1000000000"

struct rehearsal {
	const struct run *run;
	const char *max_steps; /* or NULL */
	bool keeps_answers;
	struct buffer answers;
	struct intern asked;
	struct layouts layouts;
	struct lacks lacks;
	bool wants_input;
};

static struct buffer give(void *context, const char *what, const char *path,
			  size_t room)
{
	struct rehearsal *rehearsal = context;
	struct buffer answer = answers_give(rehearsal->run, what, path, room);

	if (rehearsal->keeps_answers &&
	    !(*intern_text_value(&rehearsal->asked,
				 phrase("%s %s", what, path)))++)
		buffer_add(&rehearsal->answers, answer.bytes, answer.size);
	return answer;
}

static void take_library(struct rehearsal *rehearsal,
			 const struct log_record *record)
{
	struct words tables = tables_wanted(rehearsal->run);

	layouts_take(&rehearsal->layouts, record);
	if (!rehearsal->keeps_answers || log_number(record, "written"))
		return;
	/* A rehearsal walks nothing, so it asks for no table. */
	words_each(name, &tables)
		free(give(rehearsal, name, log_text(record, "path"), SIZE_MAX)
			     .bytes);
}

static bool take(void *context, const struct log_record *record)
{
	struct rehearsal *rehearsal = context;
	const struct run *run = rehearsal->run;
	const char *failure = lacks_take(&rehearsal->lacks, run, record);

	if (failure)
		fail_input("%s: %s", run->isa->name, failure);
	if (log_is(record, "module") && !log_number(record, "main"))
		take_library(rehearsal, record);
	rehearsal->wants_input = log_is(record, "read") &&
				 !task_input.is_read &&
				 session_machine(run->options)->is_live;
	return !rehearsal->wants_input;
}

static void rehearse(struct rehearsal *rehearsal, const struct bundle *tasks)
{
	const struct run *run = rehearsal->run;
	const struct machine_options *given = &run->options->machine;
	struct machine_options options = { .timeout = given->timeout };
	struct machine_job job = { .options = &options,
				   .isa = run->isa,
				   .bundle = *tasks,
				   .take = take,
				   .answer = give,
				   .context = rehearsal };
	const char *failure;

	/* Otherwise these options are for another emulator. */
	if (session_machine(run->options)->can_ask) {
		options.qemu = given->qemu;
		options.cpu = given->cpu;
	}
	layouts_open(&rehearsal->layouts, run->program, run->files);
	words_add(&job.boot_arguments, "mode=run");
	words_add_setting(&job.boot_arguments, "max-steps",
			  rehearsal->max_steps);
	message_progress("%s: running the task once, to find its files",
			 run->isa->name);
	do {
		job.bundle.input = (struct bundle_part){ task_input.data.bytes,
							 task_input.data.size };
		failure = machine_run(&job).failure;
	} while (rehearsal->wants_input && task_input_read(options.timeout));
	if (failure)
		fail_run("%s: cannot find the task's files: %s", run->isa->name,
			 failure);
	intern_free(&rehearsal->asked);
}

struct buffer rehearsal_answers(const struct run *run,
				const struct bundle *tasks)
{
	struct rehearsal rehearsal = { run, run->options->max_steps,
				       .keeps_answers = true };

	rehearse(&rehearsal, tasks);
	return rehearsal.answers;
}

module_list rehearsal_libraries(const struct run *run)
{
	struct rehearsal rehearsal = { run,
				       .max_steps = run->options->max_steps ?:
							    FURTHEST_STEP };
	module_list libraries = { 0 };
	bool has_files = false;
	struct bundle *tasks;

	run_each_task(task, run)
		has_files |= files_are_wanted(run->files, task->program);
	if (!has_files)
		return libraries;
	tasks = pack_tasks(run);
	rehearse(&rehearsal, tasks);
	pack_free(tasks);
	array_each(module, &rehearsal.layouts.modules)
		if ((*module)->is_library &&
		    layouts_module(&rehearsal.layouts, (*module)->name) ==
			    *module)
			*array_add(&libraries) = *module;
	return libraries;
}
