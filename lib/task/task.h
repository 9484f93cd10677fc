/*
 * A task: a user program, its memory, and how far it has run.
 *
 * From the bottom, its addresses hold an unmapped first page, the program's
 * segments, the heap, a gap, its mappings, the vDSO, an unmapped guard, and the stack.
 */
#ifndef TASK_H
#define TASK_H

#include "arch/mmu.h"
#include "arch/step.h"
#include "drivers/source.h"
#include "lib/log/bundle.h"
#include "lib/linux/file.h"
#include "lib/linux/timer.h"
#include "lib/linux/vdso.h"
#include "lib/task/memory.h"
#include "lib/task/thread.h"

#define TASK_MAX BUNDLE_MAX_TASKS
#define TASK_STACK_SIZE (UINT64_C(8) << 20)
#define TASK_STACK_HIGH (MMU_LIMIT - MMU_PAGE)
#define TASK_GUARD_LOW (VDSO_ADDRESS + VDSO_SIZE)
#define TASK_MAP_HIGH (VDSO_ADDRESS - MMU_PAGE)
#define TASK_MAX_MEMORY (UINT64_C(256) << 20)
#define TASK_KERNEL_STACK_SIZE (16u << 10)

/* No task can see another, so each is process 1. */
#define TASK_PID 1

/* From the best ending to the worst. */
enum task_state {
	TASK_RUNNING,
	TASK_EXITED,
	TASK_AT_LIMIT,
	TASK_FAULTED,
	/* These two end the other tasks too. */
	TASK_STOPPED, /* at the host's request */
	TASK_FAILED, /* an error record says why */
};

/* Where system calls run if they are to be interrupted. Tasks may share one. */
struct task_kernel {
	struct context context;
	void (*work)(struct task *task);
	_Alignas(16) uint8_t stack[TASK_KERNEL_STACK_SIZE];
};

/* What a task can be refused more of. */
enum task_limit {
	TASK_LIMIT_MEMORY,
	TASK_LIMIT_MAPPINGS,
	TASK_LIMIT_OPEN_FILES,
	TASK_LIMIT_WRITTEN,
	TASK_LIMIT_THREADS,
};

/* See task_notes.c. */
struct task_notes {
	unsigned int limits, limits_logged; /* a bit for each that it has met */
	uint64_t unimplemented[64]; /* the numbers of calls that got ENOSYS */
	size_t unimplemented_count;
	bool is_loading; /* it has a loader, and no other code has made a call */
};

/* Something that must know when a task's modules change. */
struct task_watcher {
	void (*modules_changed)(struct task_watcher *watcher,
				struct task *task);
	struct task_watcher *next;
};

struct task {
	struct context context; /* the registers of the thread that is running */
	struct thread *thread;
	enum task_state state;
	int exit_status;
	int exit_signal; /* 0 unless a signal ended it */
	struct context_fault fault;
	bool fault_deferred;

	const struct source *source;
	struct step_aid aid;
	bool reservation_lost; /* a handler ran between lr and sc */
	uint64_t steps; /* behind it, which is the number of the current one */
	uint64_t max_steps;
	/* No signal, checkpoint or end of a turn is due before this step. */
	uint64_t milestone;
	uint64_t free_until; /* the same, or 0 if the next run needs any care */

	struct task *first; /* of all the tasks, which form a list */
	struct task *next;
	unsigned int number;
	uint64_t turn_end;
	bool turn_over;

	bool in_call; /* the thread's call has been made, and not yet served */
	uint64_t entries; /* into the supervisor: calls, signals and switches */
	uint64_t served; /* instructions spent on calls, faults and progress */
	/* A mode may set one of these two before task_start(). */
	bool stops_at_calls;
	struct task_kernel *kernel;
	uint64_t kernel_steps; /* how far its calls have run there */

	/* Progress is reported at a checkpoint, or after enough system calls. */
	uint64_t checkpoint;
	uint64_t checkpoint_interval;
	uint64_t syscall_work;

	struct module program, vdso;
	struct view view; /* of its registers, its memory and its modules */
	struct library *libraries; /* all other modules that it has ever had */
	struct task_watcher *watchers;
	struct bundle_part
		tables; /* those that the host has built for its program */
	struct bundle_part input; /* what it has not read yet */
	bool has_read;
	struct mmu_space space;
	uint8_t *stack; /* its addresses from stack_low to TASK_STACK_HIGH */
	uint64_t stack_low;
	struct task_memory memory;
	struct tree tree;
	struct descriptors descriptors;
	struct task_notes notes;
	/* What the walker `frame` remembers of its code, if that is in use. */
	struct fwalk_frame_cache *frame_cache;
	uint64_t random; /* how many random bytes it has had */

	struct context_units units; /* while the CPU holds another task's */
	struct signals signals;
	struct threads threads;
	struct timer timers[TIMER_COUNT];
};

/* ---- Loading ---- */

/* Loads and logs an initrd's tasks, or ends the run. Returns the first. */
struct task *task_load_all(const void *initrd, size_t size,
			   const struct source *source, uint64_t max_steps);

#define task_each(one, first) \
	for (struct task * (one) = (first); one; (one) = (one)->next)

static inline size_t task_count(const struct task *first)
{
	size_t count = 1;

	while ((first = first->next))
		count++;
	return count;
}

/* Gives a task, whose memory is ready, its first thread. */
void task_create_thread(struct task *task, uint64_t pc, uint64_t sp);

/* ---- Running ---- */

/* The steps of a task's or a thread's turn, or 0 for the default. */
extern uint64_t task_quantum;

/*
 * Sets the limits on memory, and leaves every task at step 0. Each will report
 * progress every `checkpoint_interval` steps.
 */
void task_start(struct task *first, uint64_t checkpoint_interval);

/* Steps, and with `kernel` those of its system calls too. */
static inline uint64_t task_time(const struct task *task)
{
	return task->steps + task->kernel_steps;
}

/* What the task's own clocks show, in nanoseconds. */
static inline uint64_t task_clock(const struct task *task)
{
	return task->steps + task->threads.slept;
}

/* How many steps the running thread has had. */
static inline uint64_t task_thread_steps(const struct task *task)
{
	return task->steps - task->threads.others_steps;
}

/* Who has the CPU: its address space, and its units' registers. */
extern struct task *task_active;
void task_activate(struct task *task);

/* The rest of task_advance(): from the start, or after a run that fell short. */
bool task_advance_fully(struct task *task, uint64_t time);
bool task_advance_after(struct task *task, uint64_t time, int trap,
			uint64_t distance);

/*
 * Runs the task until task_time() is `time`, serving its system calls and
 * delivering its signals on the way. Returns false if it ended first, and
 * `state` says how; or if its turn did; or at a call, with `stops_at_calls`.
 *
 * Every sample pays for this, so the usual case is inline: nothing else is due,
 * and one run ends in a punctual interrupt.
 */
static inline __attribute__((always_inline)) bool
task_advance(struct task *task, uint64_t time)
{
	uint64_t wanted = time - task->steps;
	struct source_stop stop;

	if (time >= task->free_until || time <= task->steps ||
	    task != task_active || task->state != TASK_RUNNING ||
	    step_in_sequence(&task->aid, task->context.regs.pc))
		return task_advance_fully(task, time);
	stop = source_run(task->source, &task->context, wanted);
	if (stop.trap != TRAP_INTERRUPT || stop.distance != wanted)
		return task_advance_after(task, time, stop.trap, stop.distance);
	task->steps = time;
	return true;
}

/*
 * How many steps the running thread may be taken on by other means than
 * task_advance(), which has just returned. They must include no system call.
 */
uint64_t task_free_steps(const struct task *task);

/* Brings the next checkpoint forward, to the next step. */
void task_hasten_checkpoint(struct task *task);

/* Serves the call at which the task has stopped. Returns false if that has to wait. */
bool task_serve_call(struct task *task);

/* Must follow that. Another thread may then be at a call of its own. */
void task_leave_call(struct task *task);

struct task *task_next_turn(struct task *task);

/* Whose turn it is, after `task` has run. NULL once the run is over. */
static inline struct task *task_schedule(struct task *task)
{
	return task->state == TASK_RUNNING && !task->turn_over ?
		       task :
		       task_next_turn(task);
}

/* What signals did between the running thread's last instruction and this step. */
static inline size_t task_signal_events(const struct task *task,
					const struct signal_event **events)
{
	const struct thread_signals *own = &task->thread->signals;

	*events = own->events;
	return own->event_step == task_thread_steps(task) ? own->event_count :
							    0;
}

/* ---- The log ---- */

/* Writes a progress record. */
void task_log_progress(const struct task *task);

/* Says how each task ended, and opens the end record. True if all exited. */
bool task_log_end(struct task *first);

/* The log will say, once, that the task has met this limit. */
void task_note_limit(struct task *task, enum task_limit limit);

/* From these the host can say which file a task lacks, and where it was sought. */
void task_log_missing(const struct task *task, const char *path);
void task_log_unloaded(const struct task *task);

/* After each system call, where no sample can land. */
void task_log_notes(struct task *task);

/* ---- Its modules ---- */

/* Logs those that loading gave it. */
void task_start_modules(struct task *task);

/* Makes the list agree with the mappings, and tells the log and the watchers. */
void task_update_modules(struct task *task);

#endif
