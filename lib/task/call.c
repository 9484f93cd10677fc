/*
 * The course of a system call. Usually it is served at once, with interrupts off.
 * With task->kernel it runs in a context of its own, which the source interrupts
 * just as it does the task, so samples can land in it.
 */
#include "lib/task/call.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/crash/crash.h"
#include "lib/linux/syscall.h"

static void call_serve(struct task *task)
{
	struct thread_call *call = &task->thread->call;

	call->result = call->kind->serve(task, call->argument);
}

static void finish(struct task *task)
{
	struct thread *thread = task->thread;
	struct thread_call *call = &thread->call;

	task->in_call = false;
	if (call->result == CALL_WAITS) {
		thread->state = THREAD_WAITING;
		call->has_waited = true;
		call->woken = false;
		return;
	}
	if (call->result != -EINTR)
		signal_restore_mask(task);
	if (call->result == CALL_RESTARTS)
		context_repeat_syscall(&task->context);
	else if (syscall_returns(call->kind))
		task->context.regs.reg[CPU_ARGUMENT] = (uint64_t)call->result;
	task_log_notes(task);
}

static void serve_at_once(struct task *task)
{
	uint64_t start = cpu_meter();

	call_serve(task);
	finish(task);
	task->served += meter_since(start);
}

/* The outermost function of a supervisor chain. It is never resumed. */
static void call_main(void *task)
{
	call_serve(task);
	for (;;)
		call_unobserved(task, finish);
}

void call_resume(struct task *task)
{
	struct task_kernel *kernel = task->kernel;

	task->thread->state = THREAD_READY;
	task->in_call = true;
	if (kernel)
		context_init_supervisor(&kernel->context, call_main, task,
					kernel->stack + TASK_KERNEL_STACK_SIZE);
	else if (!task->stops_at_calls)
		serve_at_once(task);
}

struct thread_call *call_note(struct task *task, uint64_t number)
{
	struct thread_call *call = &task->thread->call;

	*call = (struct thread_call){
		.kind = syscall_find(number),
		.number = number,
		.step = task->steps - 1,
		.bits = UINT32_MAX,
		.deadline = THREAD_NEVER,
	};
	memcpy(call->argument, &task->context.regs.reg[CPU_ARGUMENT],
	       sizeof(call->argument));
	return call;
}

void call_begin(struct task *task)
{
	call_note(task, context_take_syscall(&task->context));
	task->entries++;
	task->syscall_work++;
	call_resume(task);
}

void call_unobserved(struct task *task, void (*work)(struct task *task))
{
	if (task->kernel) {
		task->kernel->work = work;
		context_pause();
	} else {
		work(task);
	}
}

void call_continue(struct task *task, uint64_t distance)
{
	struct task_kernel *kernel = task->kernel;
	struct source_stop stop;
	uint64_t start;

	if (!kernel) {
		serve_at_once(task);
		return;
	}
	distance = smaller(distance, SOURCE_MAX_DISTANCE);
	stop = source_run(task->source, &kernel->context, distance);
	task->kernel_steps += stop.distance;
	if (stop.trap == TRAP_INTERRUPT)
		return;
	if (!context_take_pause(&kernel->context, stop.trap))
		crash_report(&kernel->context, (uintptr_t)kernel->stack,
			     (uintptr_t)kernel->stack + sizeof(kernel->stack));
	start = cpu_meter();
	kernel->work(task);
	task->served += meter_since(start);
}
