/* What the files that serve system calls share. */
#ifndef CALL_H
#define CALL_H

#include "lib/linux/errors.h"
#include "lib/task/task.h"

/* Serves one kind of call. Returns its result, or minus an error number. */
typedef int64_t call_server(struct task *task, const uint64_t *argument);

/* In lib/linux/calls_signal.c. */
call_server serve_getpid, serve_kill, serve_tkill, serve_tgkill,
	serve_sigaction, serve_sigprocmask, serve_sigpending, serve_sigaltstack,
	serve_sigreturn, serve_raise_at, serve_raise_after;

/* Serves task->call, and sets its result. */
void call_serve(struct task *task);

/* The task has just trapped: notes the call, and serves it unless that waits. */
void call_begin(struct task *task);

/* Goes on with a call that waits, for at most `distance` if that counts. */
void call_continue(struct task *task, uint64_t distance);

/*
 * Does part of a call where no sample can land: whatever uses the log, which the
 * sampler uses too, or changes the registers that it walks from.
 */
void call_unobserved(struct task *task, void (*work)(struct task *task));

#endif
