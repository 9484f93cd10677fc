#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cleanup.h"

struct buffer file_read(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct buffer contents = { 0 };
	ssize_t size = fd < 0 ? -1 : 1;

	while (size > 0 && contents.size <= FILE_LIMIT)
		size = buffer_read(&contents, fd);
	if (size < 0)
		message_fail(STATUS_BAD_INPUT, "%s: %m", path);
	if (size > 0)
		message_fail(STATUS_BAD_INPUT, "%s is larger than %d MB", path,
			     FILE_LIMIT_MB);
	close(fd);
	return contents;
}

void file_write(const char *path, const void *bytes, size_t size)
{
	FILE *stream = fopen(path, "we");

	if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream))
		message_fail(STATUS_RUN_FAILED, "cannot write %s: %m", path);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void refuse_inputs(const char *path, const struct stat *file,
			  const struct words *inputs)
{
	struct stat input;

	for (size_t i = 0; i < inputs->count; i++)
		if (!stat(inputs->word[i], &input) && same_file(&input, file))
			message_fail(STATUS_BAD_INPUT,
				     "cannot write %s: it is also an input",
				     path);
}

/* Returns the draft's descriptor, or -1. */
static int open_draft(struct output *output, const struct words *inputs,
		      mode_t mode)
{
	mode_t mask = umask(0);
	struct stat old;
	int fd;

	umask(mask);
	mode &= ~mask;
	output->target = realpath(output->path, NULL);
	if (output->target && !stat(output->target, &old)) {
		refuse_inputs(output->path, &old, inputs);
		if (S_ISDIR(old.st_mode))
			errno = EISDIR;
		if (S_ISDIR(old.st_mode) || access(output->target, W_OK))
			return -1;
		mode = (old.st_mode & ACCESSPERMS) | (mode & S_IXUSR);
	} else {
		output->target = text_format("%s", output->path);
	}

	output->draft =
		text_format("%.*s.framewalk-XXXXXX",
			    (int)(path_name(output->target) - output->target),
			    output->target);
	fd = mkostemp(output->draft, O_CLOEXEC);
	if (fd >= 0) {
		cleanup_add_path(output->draft);
		fchmod(fd, mode);
	}
	return fd;
}

struct output output_open(const char *path, const char *isa,
			  const struct words *inputs, mode_t mode)
{
	struct output output = { .path = path };
	struct stat file, standard;
	bool exists;
	int fd;

	if (!path)
		return output;
	exists = !stat(path, &file);
	if (exists && !fstat(STDOUT_FILENO, &standard) &&
	    same_file(&file, &standard)) {
		/* /dev/stdout: share its position with the report. */
		fflush(stdout);
		fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	} else if (exists && !S_ISREG(file.st_mode)) {
		fd = open(path, O_WRONLY | O_CLOEXEC);
	} else {
		const char *extension = path_extension(path);

		if (isa)
			output.path = text_format("%.*s.%s%s",
						  (int)(extension - path), path,
						  isa, extension);
		fd = open_draft(&output, inputs, mode);
	}
	output.stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (!output.stream)
		message_fail(STATUS_BAD_INPUT, "cannot write %s: %m",
			     output.path);
	return output;
}

void output_commit(struct output *output)
{
	if (!output->stream)
		return;
	if (fflush(output->stream) || ferror(output->stream) ||
	    fclose(output->stream) ||
	    (output->draft && rename(output->draft, output->target)))
		message_fail(STATUS_RUN_FAILED, "cannot write %s: %m",
			     output->path);
	output->stream = NULL;
}
