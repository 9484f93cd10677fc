/*
 * However the command ends, its children and its temporary files are removed. No
 * handler runs on SIGKILL, so the work is done by a second process, the
 * cleaner, which wakes when the command's end closes a pipe.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Call it first. */
void cleanup_start(void);

/* Each running child leads a process group. 0 stands for none, to add or remove one. */
void cleanup_replace_child(pid_t old, pid_t new);

/* A file or directory to remove at the end, if it is there. */
void cleanup_add_path(const char *path);

/* A path for `name` in a private directory that is removed at the end. */
char *cleanup_scratch_path(const char *name);

/*
 * While this is on, a first Ctrl-C is only noted, so that the command can report what
 * it has. It must then end itself by raising SIGINT.
 */
void cleanup_defer_interrupt(bool defers);
bool cleanup_was_interrupted(void);
