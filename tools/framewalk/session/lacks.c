#include "session/lacks.h"

#include <unistd.h>

#include "base/phrase.h"
#include "session/session.h"

/* "NUMBER NAME" on each line, from the cross toolchain's <asm/unistd.h>. */
#define CALL_NAMES "system-calls"

/* glibc's loader says this around a name, gives a cause, and goes on without the library. */
#define BEFORE_IGNORED "ERROR: ld.so: object '"
#define AFTER_IGNORED "' from LD_PRELOAD cannot be preloaded ("

static char *name_call(const struct isa *isa, uint64_t number)
{
	struct buffer list = file_read(isa_built_file(isa, CALL_NAMES));
	char *name = NULL, *rest = list.bytes;

	for (char *line; !name && (line = strsep(&rest, "\n"));)
		if (strtoull(line, &line, 10) == number && *line == ' ')
			name = text_format("%s", line + 1);
	free(list.bytes);
	return name ?: text_format("%" PRIu64, number);
}

/* ld.so tries dozens of folders below each of its own, so name only the outermost. */
static char *folders_of(const struct words *sought, const char *name)
{
	struct words folders = { 0 }, outermost = { 0 };

	words_each(path, sought)
		if (text_equal(path_name(path), name))
			words_add_once(
				&folders,
				text_format("%.*s",
					    (int)(path_name(path) - path),
					    path));
	words_each(folder, &folders) {
		bool is_inner = false;

		words_each(other, &folders)
			is_inner |= other != folder && *other &&
				    text_starts(folder, other);
		if (!is_inner)
			words_add(&outermost, *folder ? folder : "./");
	}
	return words_join(&outermost, ", ");
}

static char *explain(const struct lacks *lacks, const struct run *run,
		     const char *program)
{
	const char *name;

	if (!lacks->sought.count)
		return text_format(
			"%s was refused by its loader, with the libraries of the sysroot %s",
			program, files_sysroot(run->files));
	name = path_name(lacks->sought.word[lacks->sought.count - 1]);
	return text_format(
		"%s needs %s, which was not found in or below %s of the sysroot %s; --sysroot names another, and --file adds a file",
		program, name, folders_of(&lacks->sought, name),
		files_sysroot(run->files));
}

static const char *explain_ignored(const struct lacks *lacks,
				   const struct run *run)
{
	const char *line = lacks->said.bytes,
		   *end = strstr(line, AFTER_IGNORED);
	const char *name, *cause, *folders;

	if (!end || !text_starts(line, BEFORE_IGNORED))
		return NULL;
	name = text_until(line + strlen(BEFORE_IGNORED), end);
	cause = text_before(end + strlen(AFTER_IGNORED), ")");
	folders = strchr(name, '/') ? "" : folders_of(&lacks->sought, name);
	return phrase_printable(
		*folders ?
			text_format(
				"--preload %s: the loader found none that it can use in or below %s of the sysroot %s",
				name, folders, files_sysroot(run->files)) :
			text_format(
				"--preload %s: the loader cannot use it on %s: %s",
				name, run->isa->name, cause));
}

/* A line may come in several records. */
static const char *take_stderr(struct lacks *lacks, const struct run *run,
			       const struct log_field *data)
{
	const char *failure = NULL;

	for (size_t i = 0; data && i < data->size && !failure; i++) {
		buffer_add(&lacks->said, data->value + i, 1);
		if (data->value[i] != '\n')
			continue;
		failure = explain_ignored(lacks, run);
		lacks->said.size = 0;
	}
	return failure;
}

const char *lacks_take(struct lacks *lacks, const struct run *run,
		       const struct log_record *record)
{
	if (log_is(record, "unimplemented"))
		words_add_once(&lacks->calls,
			       name_call(run->isa,
					 log_number(record, "number")));
	else if (log_is(record, "missing"))
		words_add(&lacks->sought,
			  text_format("%s", log_text(record, "path")));
	else if (log_is(record, "module"))
		lacks->sought = (struct words){ 0 };
	else if (run->options->files.preloads && log_is(record, "output") &&
		 log_number(record, "fd") == STDERR_FILENO)
		return take_stderr(lacks, run, log_find(record, "data"));
	else if (log_is(record, "unloaded"))
		return explain(lacks, run,
			       session_task(run, record)->program->name);
	return NULL;
}
