/*
 * Which thread runs. They take turns of a fixed number of steps, in a ring, and a
 * turn ends early only at a system call. Nothing here depends on where a mode has
 * stopped the task, so every mode and every source sees the same order.
 */
#include "lib/base/bytes.h"
#include "lib/task/call.h"

uint32_t thread_wake(struct task *task, uint64_t key, uint32_t bits,
		     uint32_t most)
{
	uint32_t count = 0;

	thread_each(thread, task->thread->next) {
		struct thread_call *call = &thread->call;

		if (count < most && thread->state == THREAD_WAITING &&
		    !call->woken && call->key == key && call->bits & bits) {
			call->woken = true;
			count++;
		}
	}
	return count;
}

static bool can_run(const struct task *task, const struct thread *thread)
{
	const struct thread_call *call = &thread->call;

	return thread->state == THREAD_READY || call->woken ||
	       call->deadline <= task_clock(task) ||
	       signal_pending(task, thread) & call->awaited ||
	       signal_next(task, thread);
}

/* The running thread is the last to be tried. NULL if they all have to wait. */
static struct thread *next_to_run(const struct task *task)
{
	thread_each(thread, task->thread->next)
		if (can_run(task, thread))
			return thread;
	return NULL;
}

/* Moves the clock on to the first thing that may end a wait, if there is one. */
static bool leap(struct task *task)
{
	uint64_t first = timer_next_signal(task);

	thread_each(thread, task->thread)
		first = smaller(first, thread->call.deadline);
	if (first == THREAD_NEVER)
		return false;
	task->threads.slept += first - task_clock(task);
	timer_fire(task);
	return true;
}

/*
 * A thread is never left between lr and sc, so that no other can store there. And
 * a signal that has interrupted its call is its own to handle.
 */
static bool must_go_on(const struct task *task)
{
	return step_in_sequence(&task->aid, task->context.regs.pc) ||
	       signal_next(task, task->thread);
}

void thread_schedule(struct task *task)
{
	struct threads *threads = &task->threads;
	struct thread *next;

	if (task->thread->state == THREAD_READY) {
		if (task->steps < threads->turn_end)
			return;
		if (must_go_on(task)) {
			threads->turn_end = task->steps + 1;
			return;
		}
	}
	while (!(next = next_to_run(task))) {
		if (!leap(task)) {
			threads->deadlocked = true;
			task->fault =
				(struct context_fault){ .name = "deadlock" };
			task->state = TASK_FAULTED;
			return;
		}
	}
	thread_switch(task, next);
	threads->turn_end = threads->living > 1 ? task->steps + task_quantum :
						  THREAD_NEVER;
	if (next->state == THREAD_WAITING)
		call_resume(task);
}
