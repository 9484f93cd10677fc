/* The records that say how far the tasks are, and how they ended. */
#include "lib/log/log_writer.h"
#include "lib/task/task.h"

static uint64_t total_steps(struct task *first)
{
	uint64_t steps = 0;

	task_each(task, first)
		steps += task->steps;
	return steps;
}

void task_log_progress(const struct task *task)
{
	log_begin("progress");
	log_put_number("steps", total_steps(task->first));
	log_end();
	log_flush();
}

/* The status is that of `task`. */
static void put_ending(enum task_state state, uint64_t steps,
		       const struct task *task)
{
	static const char *const results[] = {
		[TASK_EXITED] = "exited",      [TASK_FAULTED] = "fault",
		[TASK_AT_LIMIT] = "max-steps", [TASK_STOPPED] = "stopped",
		[TASK_FAILED] = "error",
	};

	log_put_word("result", results[state]);
	log_put_number("steps", steps);
	if (state != TASK_EXITED)
		return;
	log_put_number("status", (uint64_t)task->exit_status);
	if (task->exit_signal)
		log_put_number("signal", (uint64_t)task->exit_signal);
}

static void log_threads(const struct task *task)
{
	if (task->threads.made == 1)
		return;
	log_begin("threads");
	log_put_task(task->number);
	log_put_number("count", task->threads.made);
	log_end();
}

bool task_log_end(struct task *first)
{
	enum task_state worst = TASK_EXITED;

	task_each(task, first) {
		if (task->state == TASK_RUNNING)
			task->state = TASK_STOPPED;
		if (task->state > worst)
			worst = task->state;
		log_threads(task);
		if (!first->next)
			break;
		log_begin("ended");
		log_put_task(task->number);
		put_ending(task->state, task->steps, task);
		log_end();
	}
	log_begin("end");
	put_ending(worst, total_steps(first), first);
	return worst == TASK_EXITED;
}
