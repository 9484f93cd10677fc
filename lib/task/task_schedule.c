/*
 * Taking turns. Tasks run in the order of their numbers, each for a fixed number
 * of its own steps, so every mode and every source sees the same order.
 */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/task/task.h"

#define DEFAULT_QUANTUM 10000
/* In real time, a turn must outlast the arming or no task ever advances. */
#define DEFAULT_INEXACT_QUANTUM 4000000

/* What stays free when the tasks have all that they may: page tables, and sites. */
#define POOL_RESERVE (UINT64_C(2) << 20)

uint64_t task_quantum;
struct task *task_active;

void task_activate(struct task *task)
{
	if (task_active && task_active != task)
		context_units_save(&task_active->units);
	context_units_load(&task->units);
	mmu_activate(&task->space);
	task_active = task;
}

void task_start(struct task *first, uint64_t checkpoint_interval)
{
	size_t count = task_count(first);
	uint64_t share = pool_left() / count;

	share -= smaller(share / 2, POOL_RESERVE);
	if (!task_quantum)
		task_quantum = first->source->exact ? DEFAULT_QUANTUM :
						      DEFAULT_INEXACT_QUANTUM;
	task_each(task, first) {
		task->memory.limit =
			task->memory.used +
			round_down(smaller(task->memory.limit, share),
				   MMU_PAGE);
		task->checkpoint_interval =
			smaller(checkpoint_interval, SOURCE_MAX_DISTANCE);
		task->checkpoint =
			smaller(task->checkpoint_interval, task->max_steps);
		task->turn_end = count > 1 ? task_quantum : UINT64_MAX;
		task->milestone = smaller(task->checkpoint, task->turn_end);
	}
	task_activate(first);
}

struct task *task_next_turn(struct task *task)
{
	struct task *next = task;

	if (task->state >= TASK_STOPPED)
		return NULL;
	task->turn_over = false;
	do {
		next = next->next ? next->next : next->first;
		if (next->state == TASK_RUNNING)
			return next;
	} while (next != task);
	return NULL;
}
