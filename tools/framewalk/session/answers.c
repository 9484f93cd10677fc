#include "session/answers.h"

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
