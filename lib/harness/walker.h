/* libfwalk's walkers, found by name and made ready for a task. */
#ifndef WALKER_H
#define WALKER_H

#include "lib/task/task.h"

typedef const char *walker_hook(struct fwalk_setup *setup);

typedef void walker_constructor(void);

/* What a user's walker needs beside its hooks. All its tasks share it. */
struct walker_runtime {
	walker_constructor *const *next, *const *end; /* those yet to run */
	struct fwalk_arena *heap; /* malloc()'s, if it has one */
	const void *has_objects; /* not NULL if we did not compile all of it */
	char *notices; /* NULL, or lines that a hook has left for the user */
};

static inline const char *walker_construct(struct walker_runtime *runtime)
{
	while (runtime->next != runtime->end)
		(*runtime->next++)();
	return NULL;
}

struct walker;

struct walker_kind {
	const char *name;
	fwalk_walker *walk;
	bool needs_table;
	enum fwalk_evidence evidence;
	bool without_cfi; /* its table is built from the code alone */
	/* Optional: runs whenever its tables have been brought up to date. */
	void (*follow)(struct walker *walker, const struct task *task);
	bool is_own; /* the user's, and so not known to behave */
	walker_hook *init, *modules; /* either may be NULL */
	struct walker_runtime *runtime; /* NULL unless it is the user's */
};

/* Makes a walker known. The linker gathers these from all files into a list. */
#define WALKER_KIND(symbol, ...)                               \
	static const struct walker_kind symbol __attribute__(( \
		used, aligned(8), section(".walker_kinds"))) = { __VA_ARGS__ }

/* The names of the two Linux walkers that this ISA has, the older first. */
extern const char *const walker_linux_names[2];

/* Room for one of target.modules. */
struct walker_entry {
	struct fwalk_module module;
	struct walker_entry *next;
};

/* Once it is open it must not move: it follows the task's modules. */
struct walker {
	struct task_watcher watcher; /* first, so that each leads to the other */
	const struct walker_kind *kind;
	const char *name;
	fwalk_walker *walk;
	struct fwalk_target target;
	bool is_own;
	bool has_flow_maps;
	struct walker_entry *entries;
	struct setup *setup; /* NULL unless its kind has a hook */
};

/* Ends the run unless there is a walker of that name. */
const struct walker_kind *walker_find(const char *name);

/*
 * Builds the walker's table if it needs one, and runs its init hook, or ends
 * the run. That hook changes the address space.
 */
void walker_open(struct walker *walker, const char *name, struct task *task);

/* Sets what every walker is told of the task: its memory, and where its code lies. */
void walker_describe_task(struct fwalk_target *target, struct task *task);

/* Call it before each walk: gives the walker what has changed in the task. */
static inline void walker_update(struct walker *walker, const struct task *task)
{
	if (task->threads.made > 1)
		walker->target.memory = *thread_memory(task);
}

/* Logs the task's fault, with the best chain that we can get: in a deadlock, each thread's. */
void walker_log_fault(struct task *task, size_t max_stack);

/* A chain with room for `capacity` entries. */
struct fwalk_chain walker_new_chain(size_t capacity);

#endif
