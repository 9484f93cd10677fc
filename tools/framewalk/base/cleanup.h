/*
 * However the command ends, its child and its temporary files are removed. No
 * handler runs on SIGKILL, so the work is done by a second process, the
 * cleaner, which wakes when the command's end closes a pipe.
 */
#pragma once

#include <sys/types.h>

/* Call it first. */
void cleanup_start(void);

/* The running child, which leads a process group. 0 for none. */
void cleanup_set_child(pid_t child);

/* A file or directory to remove at the end, if it is there. */
void cleanup_add_path(const char *path);

/* A path for `name` in a private directory that is removed at the end. */
char *cleanup_scratch_path(const char *name);
