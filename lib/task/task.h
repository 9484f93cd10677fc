/*
 * A task: a user program, its memory, and how far it has run.
 *
 * From the bottom, its addresses hold an unmapped first page, the program's
 * segments, the heap, a gap, an unmapped guard, and the stack.
 */
#ifndef TASK_H
#define TASK_H

#include "arch/mmu.h"
#include "arch/step.h"
#include "drivers/source.h"
#include "lib/log/bundle.h"
#include "lib/task/elf.h"

#define TASK_STACK_SIZE (UINT64_C(8) << 20)
#define TASK_STACK_HIGH (MMU_LIMIT - MMU_PAGE)
#define TASK_STACK_LOW (TASK_STACK_HIGH - TASK_STACK_SIZE)
#define TASK_GUARD_LOW (TASK_STACK_LOW - (UINT64_C(1) << 30))
#define TASK_MAX_HEAP (UINT64_C(256) << 20)

enum task_state {
	TASK_RUNNING,
	TASK_EXITED,
	TASK_FAULTED,
	TASK_AT_LIMIT,
	TASK_STOPPED, /* at the host's request */
	TASK_FAILED, /* an error record says why */
};

struct task {
	struct context context;
	enum task_state state;
	int exit_status;
	struct context_fault fault;
	bool fault_deferred;

	const struct source *source;
	struct step_aid aid;
	uint64_t steps; /* behind it, which is the number of the current one */
	uint64_t max_steps;
	uint64_t syscalls;
	uint64_t served; /* instructions spent on system calls and progress */

	/* Progress is reported at a checkpoint, or after enough system calls. */
	uint64_t checkpoint;
	uint64_t checkpoint_interval;
	uint64_t syscall_work;

	struct elf elf;
	struct bundle_part input; /* what it has not read yet */
	bool has_read;
	struct mmu_space space;
	uint8_t *stack;
	struct {
		uint8_t *memory;
		uint64_t size;
		uint64_t low;
		uint64_t brk;
	} heap;
};

/* Loads a program, or ends the run. Then set `source` and `max_steps`. */
void task_load(struct task *task, const struct bundle *bundle);

/*
 * Claims the heap's memory, and leaves the task at step 0. Progress will be
 * reported every `checkpoint_interval` steps.
 */
void task_start(struct task *task, uint64_t checkpoint_interval);

/*
 * Runs the task until it is at `step`, serving its system calls on the way.
 * Returns false if it ended first; `state` says how.
 */
bool task_advance(struct task *task, uint64_t step);

/* Serves the system call that the task has just made. */
void task_syscall(struct task *task);

/* Moves the heap's end, if it can. Returns the end, as Linux's brk does. */
uint64_t task_brk(struct task *task, uint64_t end);

/* Whether the task itself could access all these bytes so. */
bool task_may_access(const struct task *task, uint64_t address, uint64_t size,
		     unsigned int access);

/* Both copy nothing, and return false, unless the task could do it all. */
bool task_read(const struct task *task, uint64_t address, void *buffer,
	       size_t size);
bool task_write(struct task *task, uint64_t address, const void *bytes,
		size_t size);

/* How many of `size` bytes at `address` lie in its page. */
static inline uint64_t task_span(uint64_t address, uint64_t size)
{
	uint64_t rest = MMU_PAGE - address % MMU_PAGE;

	return size < rest ? size : rest;
}

#endif
