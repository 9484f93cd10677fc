#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"

static struct words inputs;

void file_protect(const char *path)
{
	words_add(&inputs, text_format("%s", path));
}

struct buffer file_read_up_to(const char *path, size_t limit)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct buffer contents = { 0 };
	ssize_t size = fd < 0 ? -1 : 1;

	while (size > 0 && contents.size <= limit)
		size = buffer_read(&contents, fd);
	if (size < 0)
		fail_input("%s: %m", path);
	if (size > 0)
		fail_input("%s is larger than %zu MB", path, limit >> 20);
	close(fd);
	file_protect(path);
	return contents;
}

struct buffer file_read(const char *path)
{
	return file_read_up_to(path, FILE_LIMIT);
}

void file_write(const char *path, const void *bytes, size_t size)
{
	FILE *stream = fopen(path, "we");

	if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream))
		fail_run("cannot write %s: %m", path);
}

bool file_is_same(const char *one, const char *other)
{
	struct stat a, b;

	return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

static void refuse_inputs(const struct output *output)
{
	words_each(input, &inputs)
		if (file_is_same(input, output->target))
			fail_input("cannot write %s: it is also an input",
				   output->path);
}

/* Returns the draft's descriptor, or -1. */
static int open_draft(struct output *output, mode_t mode)
{
	mode_t mask = umask(0);
	struct stat old;
	int fd;

	umask(mask);
	mode &= ~mask;
	output->target = realpath(output->path, NULL);
	if (output->target && !stat(output->target, &old)) {
		refuse_inputs(output);
		if (S_ISDIR(old.st_mode))
			errno = EISDIR;
		if (S_ISDIR(old.st_mode) || access(output->target, W_OK))
			return -1;
		mode = (old.st_mode & ACCESSPERMS) | (mode & S_IXUSR);
	} else {
		output->target = text_format("%s", output->path);
	}

	output->draft =
		text_format("%s.framewalk-XXXXXX", path_folder(output->target));
	fd = mkostemp(output->draft, O_CLOEXEC);
	if (fd >= 0) {
		cleanup_add_path(output->draft);
		fchmod(fd, mode);
	}
	return fd;
}

/* With a handler, a write past `ulimit -f` fails as on a full disk. */
static void on_size_limit(int number)
{
	(void)number;
}

struct output output_open(const char *path, const char *isa, mode_t mode)
{
	struct output output = { .path = path };
	struct stat file, standard;
	bool exists;
	int fd;

	if (!path)
		return output;
	signal(SIGXFSZ, on_size_limit);
	exists = !stat(path, &file);
	if (exists && !fstat(STDOUT_FILENO, &standard) &&
	    file.st_dev == standard.st_dev && file.st_ino == standard.st_ino) {
		/* /dev/stdout: share its position with the report. */
		fflush(stdout);
		fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	} else if (exists && !S_ISREG(file.st_mode)) {
		fd = open(path, O_WRONLY | O_CLOEXEC);
	} else {
		const char *extension = path_extension(path);

		if (isa)
			output.path = text_format("%s.%s%s",
						  text_until(path, extension),
						  isa, extension);
		fd = open_draft(&output, mode);
	}
	output.stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (!output.stream)
		fail_input("cannot write %s: %m", output.path);
	return output;
}

const char *output_abandon(struct output *output)
{
	const char *failure = text_format("cannot write %s: %m", output->path);

	if (output->stream)
		fclose(output->stream);
	output->stream = NULL;
	/* On a full disk, the report may need the room. */
	if (output->draft)
		unlink(output->draft);
	return failure;
}

void output_check(struct output *output)
{
	if (output->stream && ferror(output->stream))
		fail_run("%s", output_abandon(output));
}

const char *output_try_commit(struct output *const *outputs, size_t count)
{
	const char *failure = NULL;
	sigset_t all, before;

	for (size_t i = 0; i < count; i++) {
		struct output *output = outputs[i];
		FILE *stream = output->stream;

		/* More files may have been read since it was opened. */
		if (stream && output->draft)
			refuse_inputs(output);
		if (stream && (fflush(stream) || ferror(stream)))
			return output_abandon(output);
		output->stream = NULL;
		if (stream && fclose(stream))
			return output_abandon(output);
		if (!stream)
			output->draft = NULL;
	}
	/* Ctrl-C leaves the old files, and never some new and some old. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	for (size_t i = 0; i < count && !failure && !cleanup_was_interrupted();
	     i++)
		if (outputs[i]->draft &&
		    rename(outputs[i]->draft, outputs[i]->target))
			failure = output_abandon(outputs[i]);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return failure;
}

void output_commit_all(struct output *const *outputs, size_t count)
{
	const char *failure = output_try_commit(outputs, count);

	if (failure)
		fail_run("%s", failure);
}

void output_commit(struct output *output)
{
	output_commit_all(&output, 1);
}

char *file_absolute(const char *path)
{
	char *parent = realpath(text_format("%s.", path_folder(path)), NULL);
	char *whole = realpath(path, NULL);

	if (whole || !parent)
		return whole ?: text_format("%s", path);
	return text_format("%s/%s", parent[1] ? parent : "", path_name(path));
}

void output_refuse_same(const struct output_option *outputs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *path =
			file_absolute(outputs[i].path ?: "/dev/null");

		for (size_t j = i + 1; j < count; j++)
			if (outputs[j].path && !text_equal(path, "/dev/null") &&
			    text_equal(path, file_absolute(outputs[j].path)))
				fail_input("%s and %s name the same file",
					   outputs[i].option,
					   outputs[j].option);
	}
}

bool file_is_in(const char *directory, const char *name)
{
	return !access(text_format("%s/%s", directory, name), F_OK);
}

size_t file_search(const char *path, const char *pattern, struct words *groups)
{
	struct buffer file = file_read(path);
	regmatch_t match[2];
	size_t count = 0;
	regex_t regex;

	regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE);
	for (const char *at = file.bytes;
	     at && !regexec(&regex, at, 2, match, count ? REG_NOTBOL : 0);
	     at += match[0].rm_eo, count++)
		if (groups)
			words_add(groups, text_until(at + match[1].rm_so,
						     at + match[1].rm_eo));
	regfree(&regex);
	free(file.bytes);
	return count;
}
