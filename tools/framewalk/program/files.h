/*
 * The host's files as a task sees them: the sysroot at /, and on top of it what
 * --file names. Paths here are the task's own: absolute, with no link and no "..".
 */
#pragma once

#include "bundle.h"
#include "program/program.h"

struct files_options {
	const char *sysroot; /* NULL for the cross toolchain's */
	struct words files;
	struct words environment;
	bool preloads; /* --preload has added to both */
	struct buffer
		carried; /* no option's: the answers in the image that `decode` is given */
};

struct files;

/* Fails if an option names nothing that can be read. */
struct files *files_open(const struct files_options *options,
			 const struct isa *isa);

const char *files_sysroot(const struct files *files);

/* Whether the task gets any. A static program gets them only if an option names some. */
bool files_are_wanted(const struct files *files, const struct program *program);

/* Fails if there is a --preload, and no loader to obey it. */
void files_check_preload(const struct files *files,
			 const struct program *program);

/* The task's own path to its program, and its working directory. */
const char *files_program_path(const struct files *files,
			       const struct program *program);
const char *files_directory(const struct files *files);

/* A file's bytes, if there are at most `limit`. The caller frees them. */
enum bundle_status files_read(const struct files *files, const char *path,
			      size_t limit, struct buffer *bytes);

/* A folder's entries, by name, as the firmware reads them. None if it is absent. */
enum bundle_status files_list(const struct files *files, const char *path,
			      struct buffer *entries);

/* A copy of that file from `carried`; or nothing. */
struct buffer files_read_carried(const struct files *files, const char *path);

/* Where the host has that file. */
char *files_host_path(const struct files *files, const char *path);
