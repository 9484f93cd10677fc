/* The loop under every mode: arm the source, enter the task, see why it left. */
#include "drivers/meter.h"
#include "drivers/platform.h"
#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "lib/task/task.h"

#define SYSCALL_WORK_PER_CHECKPOINT 4096

/* Kept out of line, so that the usual path has few registers to save. */
#define RARE __attribute__((noinline, cold))

static RARE void reach_checkpoint(struct task *task)
{
	uint64_t start = cpu_meter();

	if (task->state != TASK_RUNNING)
		return;
	if (task->steps >= task->max_steps) {
		task->state = TASK_AT_LIMIT;
		return;
	}
	log_begin("progress");
	log_put_number("steps", task->steps);
	log_end();
	log_flush();
	if (platform_received(LOG_STOP_REQUEST))
		task->state = TASK_STOPPED;
	task->checkpoint = smaller(task->steps + task->checkpoint_interval,
				   task->max_steps);
	task->syscall_work = 0;
	task->served += meter_since(start);
}

static void take_syscall(struct task *task)
{
	uint64_t start = cpu_meter();

	task_syscall(task);
	task->served += meter_since(start);
	if (task->syscall_work >= SYSCALL_WORK_PER_CHECKPOINT)
		reach_checkpoint(task);
}

static void take_fault(struct task *task)
{
	struct context_fault *fault = &task->fault;

	*fault = context_take_fault(&task->context);
	if (fault->has_address && fault->address >= TASK_GUARD_LOW &&
	    fault->address < TASK_STACK_LOW)
		fault->name = "stack overflow";
	task->state = TASK_FAULTED;
	task->steps++;
}

static void take_overrun(struct task *task, uint64_t excess)
{
	report_error(REPORT_PLATFORM,
		     "an interrupt from %s came %lu instructions late",
		     task->source->driver->name, excess);
	log_put_address("pc", task->context.regs.pc);
	log_put_number("step", task->steps);
	log_end();
	task->state = TASK_FAILED;
}

/*
 * QEMU may fetch the target of a jump, and fault, before it takes an interrupt
 * that is due there. That step still counts: the fault will come again.
 */
static bool defer_fault(struct task *task, uint64_t distance, uint64_t wanted)
{
	if (distance != wanted || task->fault_deferred ||
	    mmu_find(&task->space, task->context.regs.pc, MMU_EXECUTE))
		return false;
	task->fault_deferred = true;
	return true;
}

/* Anything but a punctual interrupt. An early one does no harm. */
static RARE void take_stop(struct task *task, struct source_stop stop,
			   uint64_t wanted)
{
	if (stop.trap == TRAP_FAULT &&
	    !defer_fault(task, stop.distance, wanted)) {
		/* The SBI may have looked at it first, on the task's meter. */
		task->steps += smaller(stop.distance, wanted - 1);
		take_fault(task);
		return;
	}
	task->steps += stop.distance;
	if (stop.distance > wanted + CPU_INDIVISIBLE)
		take_overrun(task, stop.distance - wanted);
	else if (stop.trap == TRAP_SYSCALL)
		take_syscall(task);
}

static inline void run(struct task *task, uint64_t wanted)
{
	struct source_stop stop =
		source_run(task->source, &task->context, wanted);

	if (stop.trap == TRAP_INTERRUPT && stop.distance == wanted)
		task->steps += wanted;
	else
		take_stop(task, stop, wanted);
}

/* Returns how far the task may now run by itself. */
static RARE uint64_t assist(struct task *task, uint64_t wanted)
{
	switch (step_assist(&task->aid, &task->context, &task->space)) {
	case STEP_FREE:
		return wanted;
	case STEP_SINGLE:
		return 1;
	case STEP_EMULATED:
		task->steps++;
		break;
	case STEP_FAULTED:
		take_fault(task);
		break;
	}
	return 0;
}

bool task_advance(struct task *task, uint64_t step)
{
	while (task->steps < step && task->state == TASK_RUNNING) {
		uint64_t wanted = smaller(step, task->checkpoint) - task->steps;

		if (task->aid.sequences && task->source->exact)
			wanted = assist(task, wanted);
		if (wanted)
			run(task, wanted);
		if (task->steps >= task->checkpoint)
			reach_checkpoint(task);
	}
	return task->state == TASK_RUNNING;
}
