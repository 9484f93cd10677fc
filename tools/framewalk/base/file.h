/* Whole files in, and output files that appear only when they are complete. */
#pragma once

#include "base/text.h"

/* The most that is read of a program, or of a task's input. */
#define FILE_LIMIT_MB 64
#define FILE_LIMIT ((size_t)FILE_LIMIT_MB << 20)

/* These fail with a message that names the file. */
struct buffer file_read(const char *path);
struct buffer file_read_up_to(const char *path, size_t limit);
void file_write(const char *path, const void *bytes, size_t size);

/* No output may replace this file. file_read() protects each that it reads. */
void file_protect(const char *path);

struct output {
	FILE *stream; /* NULL if this output was not asked for */
	const char *path;
	char *target; /* `path`, with links followed */
	char *draft; /* NULL if `path` is a device or a pipe */
};

/*
 * Writes to a draft beside `path`, so that an existing file survives until
 * output_commit(). `isa`, unless NULL, goes before the extension. `path` must
 * not be a protected file; if it is NULL, nothing is opened.
 */
struct output output_open(const char *path, const char *isa, mode_t mode);
void output_commit(struct output *output);

/* Ends the command if a write has failed, so that a long run stops early. */
void output_check(struct output *output);

/* Replaces the files only once all of them are complete. */
void output_commit_all(struct output *const *outputs, size_t count);

/* The same, for a command that has a report to print. Returns NULL, or the failure. */
const char *output_try_commit(struct output *const *outputs, size_t count);

/* After a write has failed: closes it, keeps any old file, and returns the failure. */
const char *output_abandon(struct output *output);

/* Fails if two paths lead to one file. A path may be NULL. */
struct output_option {
	const char *option;
	const char *path;
};

void output_refuse_same(const struct output_option *outputs, size_t count);

/* Whether both paths lead to one file that exists. */
bool file_is_same(const char *one, const char *other);

/* The path from the root, with links followed. The file need not exist. */
char *file_absolute(const char *path);

bool file_is_in(const char *directory, const char *name);

/*
 * Counts the matches of an extended regular expression in a file's lines. Unless
 * `groups` is NULL, the first group of each is added to it.
 */
size_t file_search(const char *path, const char *pattern, struct words *groups);
