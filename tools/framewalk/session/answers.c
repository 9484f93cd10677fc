#include "session/answers.h"

#include "base/intern.h"
#include "base/phrase.h"
#include "session/input.h"
#include "session/tables.h"

/* More than an answer's head can take, with its path. */
#define HEAD_ROOM 8000

static enum bundle_status get_table(const struct run *run, const char *name,
				    const char *path, struct buffer *bytes)
{
	struct program library = { .isa = run->isa, .name = path };
	const struct program *program = NULL;
	struct table table = { 0 };
	bool given;

	if (!tables_come_from_host(run))
		return BUNDLE_UNREADABLE;
	run_each_task(task, run)
		if (text_equal(path,
			       files_program_path(run->files, task->program)))
			program = task->program;
	if (!program && files_read(run->files, path, PROGRAM_MODULE_LIMIT,
				   &library.image) == BUNDLE_GIVEN)
		program = &library;
	given = program && !table_get(&table, program, tables_kind(name));
	free(library.image.bytes);
	*bytes = table.bytes;
	return given ? BUNDLE_GIVEN : BUNDLE_UNREADABLE;
}

struct buffer answers_give(const struct run *run, const char *what,
			   const char *path, size_t room)
{
	struct bundle_answer answer = { .what = what, .path = path };
	size_t limit = room > HEAD_ROOM ? room - HEAD_ROOM : 0;
	struct buffer bytes = { 0 }, stored = { 0 };

	if (text_equal(what, BUNDLE_ASK_LIST))
		answer.status = files_list(run->files, path, &bytes);
	else if (text_equal(what, BUNDLE_ASK_READ))
		answer.status = files_read(run->files, path, limit, &bytes);
	else
		answer.status = get_table(run, what, path, &bytes);
	if (bytes.size > limit)
		answer.status = BUNDLE_TOO_LARGE;
	if (answer.status == BUNDLE_GIVEN)
		answer.bytes = (struct bundle_part){ bytes.bytes, bytes.size };
	stored.size = stored.capacity = bundle_write_answer(&answer, NULL);
	stored.bytes = resize(NULL, stored.size, 1);
	bundle_write_answer(&answer, stored.bytes);
	free(bytes.bytes);
	return stored;
}

struct rehearsal {
	const struct run *run;
	struct buffer answers;
	struct intern asked;
	struct lacks lacks;
	bool may_read, wants_input;
};

static struct buffer give_and_keep(void *context, const char *what,
				   const char *path, size_t room)
{
	struct rehearsal *rehearsal = context;
	struct buffer answer = answers_give(rehearsal->run, what, path, room);

	if (!(*intern_text_value(&rehearsal->asked,
				 phrase("%s %s", what, path)))++)
		buffer_add(&rehearsal->answers, answer.bytes, answer.size);
	return answer;
}

static bool take(void *context, const struct log_record *record)
{
	struct rehearsal *rehearsal = context;
	const struct run *run = rehearsal->run;
	const char *failure = lacks_take(&rehearsal->lacks, run, record);

	if (failure)
		fail_input("%s: %s", run->isa->name, failure);
	/* A rehearsal walks nothing, so it asks for no table. */
	if (log_is(record, "module") && !log_number(record, "main") &&
	    !log_number(record, "written")) {
		struct words names = tables_wanted(run);

		words_each(name, &names)
			free(give_and_keep(context, name,
					   log_text(record, "path"), SIZE_MAX)
				     .bytes);
	}
	rehearsal->wants_input = log_is(record, "read") &&
				 rehearsal->may_read && !task_input.is_read;
	return !rehearsal->wants_input;
}

struct buffer answers_rehearse(const struct run *run,
			       const struct machine_job *real)
{
	struct machine_options options = { .timeout = real->options->timeout };
	struct rehearsal rehearsal = {
		run, .may_read = session_machine(run->options)->is_live
	};
	struct machine_job job = { .options = &options,
				   .isa = real->isa,
				   .bundle = real->bundle,
				   .take = take,
				   .answer = give_and_keep,
				   .context = &rehearsal };
	struct machine_outcome outcome;

	words_add(&job.boot_arguments, "mode=run");
	words_add_setting(&job.boot_arguments, "max-steps",
			  run->options->max_steps);
	message_progress("%s: running the task once, to find its files",
			 run->isa->name);
	do {
		job.bundle.input = (struct bundle_part){ task_input.data.bytes,
							 task_input.data.size };
		outcome = machine_run(&job);
	} while (rehearsal.wants_input && task_input_read(options.timeout));
	if (outcome.failure)
		fail_run("%s: cannot find the task's files: %s", run->isa->name,
			 outcome.failure);
	intern_free(&rehearsal.asked);
	return rehearsal.answers;
}
