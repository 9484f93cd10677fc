/* Making threads, and changing from one to another. */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/task/task.h"

/* s390x's first function saves registers above its sp. */
#define SAVE_AREA 160

void task_create_thread(struct task *task, uint64_t pc, uint64_t sp)
{
	struct thread *thread = pool_take_zeroed(sizeof(*thread));

	thread->next = thread;
	thread->id = TASK_PID;
	task->thread = thread;
	task->threads = (struct threads){
		.places = 1, .living = 1, .made = 1, .turn_end = THREAD_NEVER
	};
	signal_init(task);
	context_init(&task->context, pc, sp);
}

/* The place of a thread that has exited, or else a new one, last in the ring. */
static struct thread *free_place(struct task *task)
{
	struct thread *last = task->thread, *place;

	for (; last->next != task->thread; last = last->next)
		if (last->next->state == THREAD_EXITED)
			return last->next;
	place = pool_take_zeroed(sizeof(*place));
	place->place = task->threads.places++;
	if (task->units.vectors)
		place->units.vectors = pool_take(task->units.vectors_size);
	place->next = task->thread;
	last->next = place;
	return place;
}

/* Nothing says where a stack ends. We take it to reach as far down as its mapping. */
static void give_stack(const struct task *task, struct thread *thread,
		       uint64_t sp)
{
	uint64_t low = 0, high = 0;

	thread->context.regs.reg[CPU_SP] = sp;
	task_mapping(task, sp - 1, &low, &high);
	thread->stack_low = low;
	thread->stack_high = smaller(round_down(sp, 8) + SAVE_AREA, high);
}

struct thread *thread_clone(struct task *task, uint64_t sp)
{
	struct threads *threads = &task->threads;
	struct thread *child;
	uint64_t *vectors;

	if (threads->living == THREAD_MAX)
		return NULL;
	child = free_place(task);
	vectors = child->units.vectors;
	*child = (struct thread){
		.next = child->next,
		.place = child->place,
		.id = TASK_PID + (int)threads->made++,
		.signals = { .blocked = task->thread->signals.blocked,
			     .stack.flags = SS_DISABLE },
		.context = task->context,
		.units = task->units,
	};
	child->units.vectors = vectors;
	context_units_save(&child->units);
	give_stack(task, child, sp);
	if (threads->living++ == 1)
		threads->turn_end = task->steps + task_quantum;
	return child;
}

struct thread *thread_find(const struct task *task, int id)
{
	thread_each(thread, task->thread)
		if (thread->id == id)
			return thread;
	return NULL;
}

struct thread *thread_after(const struct task *task, int id)
{
	struct thread *best = NULL;

	thread_each(thread, task->thread)
		if (thread->id > id && (!best || thread->id < best->id))
			best = thread;
	return best;
}

void thread_switch(struct task *task, struct thread *next)
{
	struct thread *last = task->thread;

	if (next == last)
		return;
	context_units_save(&task->units);
	last->context = task->context;
	last->units = task->units;
	last->steps = task_thread_steps(task);

	task->thread = next;
	task->context = next->context;
	task->units = next->units;
	task->view.thread = next->id;
	task->view.stack_low = next->stack_low;
	task->view.stack_high = next->stack_high;
	task->threads.others_steps = task->steps - next->steps;
	context_units_load(&task->units);
	task->entries++;
}

static void copy_window(const struct task *task, struct fwalk_memory *memory)
{
	static uint64_t copy[(VIEW_SHOWN_BELOW + VIEW_SHOWN_ABOVE) / 8];

	*memory = task->view.memory;
	view_copy_window(memory, copy, task->context.regs.reg[CPU_SP],
			 task->thread->stack_low, task->thread->stack_high);
}

/*
 * Walkers read a stack as an array. The first thread's is one piece of RAM, but
 * the others' pages lie anywhere. So they get a copy, as perf's unwinders do.
 */
const struct fwalk_memory *thread_memory(const struct task *task)
{
	static struct {
		const struct task *task;
		uint64_t time, entries;
		struct fwalk_memory memory;
	} last;

	if (task->thread->id == TASK_PID)
		return &task->view.memory;
	if (last.task != task || last.time != task_time(task) ||
	    last.entries != task->entries)
		copy_window(task, &last.memory);
	last.task = task;
	last.time = task_time(task);
	last.entries = task->entries;
	return &last.memory;
}
