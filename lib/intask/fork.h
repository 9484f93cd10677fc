/*
 * A fork: a copy of a task and its running thread, as fork() would make. A walker
 * runs in it for one walk, and then the copy is dropped. So nothing has to be
 * undone: the task's own memory, files and signals were never touched.
 */
#ifndef FORK_H
#define FORK_H

#include "lib/intask/area.h"
#include "lib/judge/walk.h"
#include "lib/task/task.h"

#define FORK_MAX_PAGES 2048
#define FORK_MAX_KEPT 8

struct fork {
	struct memory_lender lender; /* first, so that each leads to the other */
	struct task *task;
	struct task copy;
	struct thread thread;

	/* The pages of the task's addresses that recent walks have touched. */
	struct fork_page {
		uint64_t address;
		void *own; /* RAM for a copy of it, or NULL */
		bool is_shown;
	} pages[FORK_MAX_PAGES];
	size_t page_count;
	uint64_t walks;

	struct fork_range {
		uint64_t low, high;
	} kept[FORK_MAX_KEPT];
	size_t kept_count;

	struct tree tree;
	struct file inherited; /* stands for each file that the task has open */
};

/* ---- fork.c ---- */

struct fork *fork_open(struct task *task);

/* Makes the copy, as the task is now, and gives it the CPU. */
void fork_begin(struct fork *fork);

/*
 * Delivers SIGPROF to `handler`, with these first two arguments, and runs until it
 * returns. Gives NULL, or else why it did not, within `patience` instructions.
 * The copy's registers are then as the handler left them.
 */
const struct walk_failure *fork_call(struct fork *fork, uint64_t handler,
				     const uint64_t argument[2],
				     const struct source *watchdog,
				     uint64_t patience);

/* Gives the CPU back to the task. */
void fork_end(struct fork *fork);

/* ---- fork_memory.c ---- */

void fork_memory_init(struct fork *fork);

/* Gives the copy the task's mappings, with their present contents. */
void fork_memory_reset(struct fork *fork);

/* Call it before a page that the task cannot write may become writable. */
void fork_return_borrowed(struct fork *fork);

/* Pages in this range of the area start as zeros when they are first touched. */
void fork_keep(struct fork *fork, uint64_t low, uint64_t high);

/* ---- fork_calls.c ---- */

void fork_files_init(struct fork *fork);
void fork_files_begin(struct fork *fork);
void fork_files_end(struct fork *fork);

/* Serves the copy's system call. Returns NULL, or why the walk cannot go on. */
const char *fork_serve(struct fork *fork, uint64_t number);

#endif
