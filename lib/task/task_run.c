/* The loop under every mode: arm the source, enter the task, see why it left. */
#include "drivers/meter.h"
#include "drivers/platform.h"
#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "lib/task/call.h"

#define SYSCALL_WORK_PER_CHECKPOINT 4096

/* A fault this close below a later thread's stack is taken for an overflow. */
#define THREAD_GUARD (64u << 10)

/* Kept out of line, so that the usual path has few registers to save. */
#define RARE __attribute__((noinline, cold))

static RARE void reach_checkpoint(struct task *task)
{
	uint64_t start = cpu_meter();

	if (task->steps >= task->max_steps) {
		task->state = TASK_AT_LIMIT;
		return;
	}
	task_log_progress(task);
	if (platform_received(LOG_STOP_REQUEST))
		task->state = TASK_STOPPED;
	task->checkpoint = smaller(task->steps + task->checkpoint_interval,
				   task->max_steps);
	task->syscall_work = 0;
	task->served += meter_since(start);
}

/* A handler's first instruction may itself be one that a trigger waits for. */
static uint64_t deliver_signals(struct task *task)
{
	uint64_t next;

	do {
		next = signal_fire_triggers(task);
		signal_deliver(task);
	} while (task->state == TASK_RUNNING &&
		 signal_is_watched(&task->signals, task->context.regs.pc));
	return next;
}

/* Returns true if the running thread is ready for its next instruction. */
static bool choose_thread(struct task *task)
{
	while (!task->in_call && task->state == TASK_RUNNING) {
		timer_fire(task);
		thread_schedule(task);
		if (task->thread->state == THREAD_READY && !task->in_call)
			return task->state == TASK_RUNNING;
	}
	return false;
}

/*
 * Handles all that is due before the next instruction, and sets the next
 * milestone. Returns false if the mode must act first.
 */
static RARE bool pass_milestone(struct task *task)
{
	uint64_t next;

	if (!choose_thread(task))
		return !task->stops_at_calls;
	next = smaller(timer_fire(task), task->threads.turn_end);
	next = smaller(next, deliver_signals(task));
	if (task->state == TASK_RUNNING &&
	    (task->steps >= task->checkpoint ||
	     task->syscall_work >= SYSCALL_WORK_PER_CHECKPOINT))
		reach_checkpoint(task);
	while (task->steps >= task->turn_end) {
		task->turn_end += task_quantum;
		task->turn_over = true;
	}
	task->milestone =
		smaller(smaller(task->checkpoint, task->turn_end), next);
	return !task->turn_over;
}

static bool is_below_stack(const struct task *task, uint64_t address)
{
	uint64_t low = task->thread->stack_low;

	return low ? address < low && low - address <= THREAD_GUARD :
		     address >= TASK_GUARD_LOW && address < task->stack_low;
}

/* A faulting instruction is a step. task->fault describes it. */
static void take_fault(struct task *task)
{
	struct context_fault *fault = &task->fault;

	if (fault->has_address && is_below_stack(task, fault->address))
		fault->name = "stack overflow";
	task->steps++;
	task->syscall_work++;
	task->fault_deferred = false;
	signal_fault(task);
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

static void take_loss(struct task *task)
{
	report_error(
		REPORT_LOST,
		"the stepper lost the task: an instruction did not lead to its breakpoint");
	log_put_task(task->number);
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

/*
 * How many instructions ran before the one that faulted. The meter may have
 * counted that one too, and the SBI's look at it: faulting again shows how much.
 */
static uint64_t before_fault(struct task *task, uint64_t distance,
			     uint64_t wanted)
{
	if (wanted > 1 && task->fault.repeatable && task->source->exact) {
		struct context again = task->context;
		struct source_stop stop =
			source_run(task->source, &again, SOURCE_MAX_DISTANCE);

		distance -= smaller(stop.distance, distance);
	}
	return smaller(distance, wanted - 1);
}

/*
 * A first touch of a page is no step, and the task sees nothing of it. The meter may
 * have counted the instruction: faulting again shows how much.
 */
static bool take_first_touch(struct task *task, struct source_stop *stop,
			     uint64_t wanted)
{
	struct context_fault *fault = &task->fault;
	struct context again = task->context;
	unsigned int access = MMU_READ;

	if (!fault->has_address || fault->signal != CONTEXT_SIGSEGV)
		return false;
	if (task_is_watched(task, fault->address))
		access = MMU_WRITE;
	else if (!task_is_untouched(task, fault->address))
		return false;
	if (task->source->exact)
		stop->distance -= smaller(source_run(task->source, &again,
						     SOURCE_MAX_DISTANCE)
						  .distance,
					  stop->distance);
	stop->distance = smaller(stop->distance, wanted);
	if (task_find(task, fault->address, access))
		return true;
	fault->name = "out of memory";
	task->state = TASK_FAULTED;
	return true;
}

/*
 * Anything but an interrupt that is on time. An early one does no harm. `planted` says
 * that the triggers' breakpoints are in the code, and must come out.
 */
static RARE void take_stop(struct task *task, struct source_stop stop,
			   uint64_t wanted, bool planted)
{
	uint64_t start = cpu_meter(), served = task->served;
	bool faulted = stop.trap == TRAP_FAULT;

	task->milestone = 0;
	if (faulted) {
		task->fault = context_take_fault(&task->context);
		faulted = !take_first_touch(task, &stop, wanted) &&
			  !defer_fault(task, stop.distance, wanted);
	}
	if (faulted)
		stop.distance = before_fault(task, stop.distance, wanted);
	task->steps += stop.distance;
	if (planted) {
		signal_lift_triggers(task);
		if (signal_is_watched(&task->signals, task->context.regs.pc))
			faulted = false;
	}
	if (faulted)
		take_fault(task);
	else if (stop.trap == TRAP_LOST)
		take_loss(task);
	else if (stop.distance > wanted + CPU_INDIVISIBLE)
		take_overrun(task, stop.distance - wanted);
	else if (stop.trap == TRAP_SYSCALL)
		call_begin(task);
	if (stop.trap != TRAP_INTERRUPT)
		task->served = served + meter_since(start);
}

static inline void run(struct task *task, uint64_t wanted)
{
	struct source_stop stop =
		source_run(task->source, &task->context, wanted);

	if (stop.trap == TRAP_INTERRUPT && stop.distance == wanted)
		task->steps += wanted;
	else
		take_stop(task, stop, wanted, false);
}

/* Returns how far the task may now run by itself. */
static uint64_t assist(struct task *task, uint64_t wanted)
{
	/* The handler may have changed the word, so this sc has to fail. */
	if (task->reservation_lost &&
	    step_in_sequence(&task->aid, task->context.regs.pc))
		return 1;
	task->reservation_lost = false;

	switch (step_assist(&task->aid, &task->context, &task->space)) {
	case STEP_FREE:
		return wanted;
	case STEP_SINGLE:
		return 1;
	case STEP_EMULATED:
		task->steps++;
		break;
	case STEP_FAULTED:
		task->fault = context_take_fault(&task->context);
		if (task_is_watched(task, task->fault.address))
			task_find(task, task->fault.address, MMU_WRITE);
		else
			take_fault(task);
		break;
	}
	return 0;
}

/* For a task with lr/sc sequences, or with a trigger at an address. */
static RARE void run_assisted(struct task *task, uint64_t wanted)
{
	const struct source *source = task->source;

	if (task->aid.sequences && source->exact)
		wanted = assist(task, wanted);
	if (task->signals.watching)
		task->milestone = 0;
	if (!wanted)
		return;
	/* The task could overwrite the breakpoint before it gets there. */
	if (source->exact && signal_watches_writable(task))
		wanted = 1;
	/* A single step needs no breakpoint: pass_milestone() looks at where it led. */
	if (task->signals.watching && (wanted > 1 || !source->exact)) {
		signal_plant_triggers(task);
		take_stop(task, source_run(source, &task->context, wanted),
			  wanted, true);
	} else {
		run(task, wanted);
	}
}

static inline bool needs_assist(const struct task *task)
{
	return task->aid.sequences || task->signals.watching;
}

bool task_advance_fully(struct task *task, uint64_t time)
{
	task->free_until = 0;
	if (task->turn_over)
		return false;
	if (task != task_active)
		task_activate(task);
	while (task_time(task) < time && task->state == TASK_RUNNING) {
		uint64_t left = time - task_time(task);
		uint64_t wanted = smaller(left, task->milestone - task->steps);

		if (task->in_call)
			call_continue(task, left);
		else if (needs_assist(task))
			run_assisted(task, wanted);
		else
			run(task, wanted);
		if (task->steps >= task->milestone && !pass_milestone(task))
			break;
	}
	if (!task->turn_over && !task->in_call && !task->kernel &&
	    !task->signals.watching && !task->reservation_lost)
		task->free_until = task->milestone;
	return task->state == TASK_RUNNING && task_time(task) >= time;
}

bool task_advance_after(struct task *task, uint64_t time, int trap,
			uint64_t distance)
{
	task->free_until = 0;
	take_stop(task, (struct source_stop){ trap, distance },
		  time - task->steps, false);
	if (!pass_milestone(task))
		return task->state == TASK_RUNNING && task_time(task) >= time;
	return task_advance_fully(task, time);
}

uint64_t task_free_steps(const struct task *task)
{
	if (task->state != TASK_RUNNING || task->turn_over ||
	    task != task_active || task->steps >= task->milestone ||
	    task->signals.watching || task->reservation_lost ||
	    step_in_sequence(&task->aid, task->context.regs.pc))
		return 0;
	return task->milestone - task->steps - 1;
}

void task_hasten_checkpoint(struct task *task)
{
	task->checkpoint = smaller(task->checkpoint, task->steps + 1);
	task->milestone = smaller(task->milestone, task->checkpoint);
	task->free_until = 0;
}

bool task_serve_call(struct task *task)
{
	call_continue(task, 0);
	return task->thread->state != THREAD_WAITING;
}

void task_leave_call(struct task *task)
{
	pass_milestone(task);
}
