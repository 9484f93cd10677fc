/* The course of a task's system call. lib/linux says what each call does. */
#ifndef CALL_H
#define CALL_H

#include "lib/task/task.h"

/* Makes the call of that number, with the task's arguments, the running thread's. */
struct thread_call *call_note(struct task *task, uint64_t number);

/* The task has just trapped: notes the call, and goes on as below. */
void call_begin(struct task *task);

/* Serves the running thread's call, unless the mode is to see it first. */
void call_resume(struct task *task);

/* Goes on with a call that has begun, for at most `distance` if that counts. */
void call_continue(struct task *task, uint64_t distance);

/*
 * Does part of a call where no sample can land: whatever uses the log, which the
 * sampler uses too, or changes the registers that it walks from.
 */
void call_unobserved(struct task *task, void (*work)(struct task *task));

#endif
