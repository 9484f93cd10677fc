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

static RARE void take_syscall(struct task *task)
{
	uint64_t start = cpu_meter();

	task_syscall(task);
	task->served += meter_since(start);
	if (task->syscall_work >= SYSCALL_WORK_PER_CHECKPOINT)
		reach_checkpoint(task);
}

static RARE void take_fault(struct task *task)
{
	struct context_fault *fault = &task->fault;

	*fault = context_take_fault(&task->context);
	if (fault->has_address && fault->address >= TASK_GUARD_LOW &&
	    fault->address < TASK_STACK_LOW)
		fault->name = "stack overflow";
	task->state = TASK_FAULTED;
	task->steps++;
}

static RARE void take_overrun(struct task *task, uint64_t excess)
{
	report_error(REPORT_PLATFORM,
		     "an interrupt from %s came %lu instructions late",
		     task->source->driver->name, excess);
	log_put_address("pc", task->context.regs.pc);
	log_put_number("step", task->steps);
	log_end();
	task->state = TASK_FAILED;
}

/* Runs at most `wanted` steps. An early interrupt does no harm. */
static inline void run(struct task *task, uint64_t wanted)
{
	uint64_t distance = wanted;
	int trap = source_run(task->source, &task->context, &distance);

	if (trap == TRAP_FAULT) {
		/* The SBI may have looked at it first, on the task's meter. */
		task->steps += smaller(distance, wanted - 1);
		take_fault(task);
		return;
	}
	task->steps += distance;
	if (distance > wanted + CPU_INDIVISIBLE)
		take_overrun(task, distance - wanted);
	else if (trap == TRAP_SYSCALL)
		take_syscall(task);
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
