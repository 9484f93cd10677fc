#include "lib/intask/fork.h"

#include "lib/base/pool.h"
#include "lib/linux/syscall.h"

#define SIGPROF 27

/* Where instructions cannot be counted, a hang is so many interrupts of the watchdog. */
#define SLICES 8

/* What a trap counts as, so that a loop of system calls is soon called a hang too. */
#define TRAP_COST 200

struct fork *fork_open(struct task *task)
{
	struct fork *fork = pool_take_zeroed(sizeof(*fork));

	fork->task = task;
	fork_memory_init(fork);
	fork_files_init(fork);
	return fork;
}

void fork_begin(struct fork *fork)
{
	struct task *task = fork->task, *copy = &fork->copy;
	struct task_memory memory = copy->memory;
	struct mmu_space space = copy->space;

	if (task != task_active)
		task_activate(task);
	context_units_save(&task->units);
	*copy = *task;
	copy->space = space;
	copy->view = task_view(copy);
	copy->frame_cache = NULL;
	copy->notes = (struct task_notes){ 0 };
	copy->memory.mappings = memory.mappings;
	copy->memory.mapping_count = memory.mapping_count;
	copy->memory.watcher = NULL;
	copy->memory.lender = &fork->lender;

	fork->thread = *task->thread;
	copy->thread = fork->thread.next = &fork->thread;
	fork_files_begin(fork);
	fork_memory_reset(fork);
}

void fork_end(struct fork *fork)
{
	fork_files_end(fork);
	task_activate(fork->task);
}

/* Returns false if the stack has no room for the frame. */
static bool deliver(struct task *copy, uint64_t handler)
{
	struct thread_signals *own = &copy->thread->signals;
	uint64_t blocked = own->blocked;

	memset(copy->signals.action, 0, sizeof(copy->signals.action));
	copy->signals.action[SIGPROF] =
		(struct signal_action){ .handler = handler,
					.flags = SA_ONSTACK | SA_SIGINFO };
	copy->signals.pending.set = own->pending.set = own->blocked = 0;
	copy->state = TASK_RUNNING;
	signal_raise(copy, copy->thread, SIGPROF, SI_KERNEL);
	signal_deliver(copy);
	own->blocked |= blocked;
	return copy->state == TASK_RUNNING;
}

/* The arguments are those of fwalk_memory's read(). */
static void serve_area_read(struct task *copy)
{
	uint64_t *reg = copy->context.regs.reg, *argument = reg + CPU_ARGUMENT;
	uint64_t from = argument[1], to = argument[2], size = argument[3];
	bool done = from >= AREA_HIGH || from + size <= AREA_LOW;
	uint8_t bytes[256];

	for (size_t span; done && size;
	     from += span, to += span, size -= span) {
		span = smaller(size, sizeof(bytes));
		done = task_read(copy, from, bytes, span) &&
		       task_write(copy, to, bytes, span);
	}
	argument[0] = done;
	copy->context.regs.pc = reg[CPU_LINK];
}

/* Returns NULL if the copy can go on, or else the cause. */
static const char *take_fault(struct task *copy, uint64_t *address)
{
	struct context_fault fault = context_take_fault(&copy->context);

	if (copy->context.regs.pc == AREA_READ) {
		serve_area_read(copy);
		return NULL;
	}
	if (!fault.has_address)
		return fault.name;
	*address = fault.address;
	if (fault.signal != CONTEXT_SIGSEGV ||
	    !task_is_untouched(copy, fault.address))
		return fault.name;
	if (task_find(copy, fault.address, MMU_READ))
		return NULL;
	return fault.address - AREA_LOW < AREA_HIGH - AREA_LOW ?
		       fault.name :
		       "it touched more memory than one walk may";
}

static bool has_returned(const struct task *copy, uint64_t number,
			 uint64_t frame)
{
	return copy->context.regs.reg[CPU_SP] == frame &&
	       syscall_find(number)->serve == serve_rt_sigreturn;
}

const struct walk_failure *fork_call(struct fork *fork, uint64_t handler,
				     const uint64_t argument[2],
				     const struct source *watchdog,
				     uint64_t patience)
{
	static struct walk_failure failure;
	struct task *copy = &fork->copy;
	uint64_t slice = patience / SLICES, spent = 0, frame;

	failure = (struct walk_failure){ 0 };
	if (!deliver(copy, handler)) {
		failure.cause = "the stack has no room for its signal frame";
		return &failure;
	}
	frame = copy->context.regs.reg[CPU_SP];
	memcpy(copy->context.regs.reg + CPU_ARGUMENT, argument,
	       2 * sizeof(*argument));
	source_arm(watchdog, slice);
	while (!failure.cause) {
		int trap = context_run(&copy->context);

		failure.address = 0;
		if (meter.exact)
			spent += meter_ran(&copy->context) + TRAP_COST;
		else if (trap == TRAP_INTERRUPT)
			spent += slice;
		if (trap == TRAP_FAULT) {
			failure.cause = take_fault(copy, &failure.address);
		} else if (trap == TRAP_SYSCALL) {
			uint64_t number = context_take_syscall(&copy->context);

			if (has_returned(copy, number, frame))
				break;
			failure.cause = fork_serve(fork, number);
			if (failure.cause)
				context_repeat_syscall(&copy->context);
		} else if (spent < patience) {
			watchdog->driver->disarm();
			source_arm(watchdog, slice);
		} else {
			failure.cause = "it hung";
			failure.hung = true;
		}
	}
	watchdog->driver->disarm();
	failure.pc = copy->context.regs.pc;
	return failure.cause ? &failure : NULL;
}
