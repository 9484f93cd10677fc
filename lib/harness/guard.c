#include "lib/harness/guard.h"

#include "lib/base/pool.h"
#include "lib/task/task.h"

#define STACK_SIZE (256u << 10)

/* Wide, so that a large frame or a wild index is unlikely to step over it. */
#define FENCE_SIZE (256u << 10)
#define FENCE_SHARE 256 /* of the free memory, at most */

/* Guarded calls never nest, so one stack serves every guard. */
static uint8_t *stack;

/* Raising fences takes time, so a run that has asked for none goes without. */
static bool has_fences;

bool guard_saves_units;

void *guard_take_fenced(size_t size)
{
	size_t fence = round_up(smaller(FENCE_SIZE, pool_left() / FENCE_SHARE),
				MMU_PAGE);
	size_t whole = round_up(size, MMU_PAGE);
	/* Adding a fence may itself take memory, so all is taken first. */
	uint8_t *pages = pool_take_aligned(whole + 2 * fence, MMU_PAGE);

	for (size_t at = 0; at < fence; at += MMU_PAGE) {
		mmu_add_fence(pages + at);
		mmu_add_fence(pages + fence + whole + at);
	}
	has_fences = true;
	return pages + fence + whole - size;
}

bool guard_hit_fence(const struct walk_failure *failure, const void *end)
{
	return failure->address - (uintptr_t)end < FENCE_SIZE;
}

void guard_init(struct guard *guard, const struct source *task_source,
		uint64_t patience)
{
	guard->watchdog = *task_source;
	guard->shared = source_is_timer(task_source->driver);
	guard->patience = patience;
	guard->alarm_set = 0;
	if (!stack)
		stack = has_fences ? guard_take_fenced(STACK_SIZE) :
				     pool_take(STACK_SIZE);

	/* A PMU takes many times as long to arm and disarm as a timer. */
	for (size_t i = 0; !guard->shared && source_drivers[i]; i++) {
		struct source timer;

		if (source_is_timer(source_drivers[i]) &&
		    !source_open(&timer, source_drivers[i]) && timer.exact) {
			guard->watchdog = timer;
			break;
		}
	}
}

static void run(void *argument)
{
	struct guard *guard = argument;

	if (has_fences)
		mmu_raise_fences();
	if (guard->is_watching)
		cpu_allow_interrupts();
	guard->function(guard->argument);
	if (has_fences)
		mmu_lower_fences();
}

/*
 * Setting a timer costs QEMU about as much as a whole step. A second timer need
 * only be put off now and then; should it go off in the task, that is just an
 * early interrupt.
 */
static void start_watchdog(struct guard *guard)
{
	if (!guard->watchdog.driver->set_alarm || !meter.exact) {
		source_arm(&guard->watchdog, guard->patience);
	} else if (!guard->alarm_set ||
		   meter_since(guard->alarm_set) > guard->patience) {
		guard->alarm_set = cpu_meter();
		source_set_alarm(&guard->watchdog, 2 * guard->patience);
	}
}

static bool call(struct guard *guard, void (*function)(void *), void *argument,
		 bool is_watching)
{
	bool saves = guard_saves_units && task_active;

	if (saves)
		context_units_save(&task_active->units);
	guard->is_watching = is_watching;
	guard->function = function;
	guard->argument = argument;
	guard->trap =
		context_call(&guard->context, run, guard, stack + STACK_SIZE);
	if (saves)
		context_units_load(&task_active->units);
	return guard->trap == TRAP_DONE;
}

bool guard_call(struct guard *guard, void (*function)(void *), void *argument)
{
	bool done;

	start_watchdog(guard);
	done = call(guard, function, argument, true);
	/* A shared timer is about to be set again for the next step. */
	if (!done || !guard->shared || !meter.exact)
		guard->watchdog.driver->disarm();
	return done;
}

bool guard_call_untimed(struct guard *guard, void (*function)(void *),
			void *argument)
{
	return call(guard, function, argument, false);
}

bool guard_call_rarely(struct guard *guard, void (*function)(void *),
		       void *argument)
{
	/* The task's timer may have run out while its system call was served. */
	guard->watchdog.driver->disarm();
	source_arm(&guard->watchdog, guard->patience);
	call(guard, function, argument, true);
	guard->watchdog.driver->disarm();
	return guard->trap == TRAP_DONE;
}

struct walk_failure guard_take_failure(struct guard *guard)
{
	struct walk_failure failure = { .cause = "it made a system call" };

	if (guard->trap == TRAP_INTERRUPT) {
		failure.cause = "it hung";
		failure.hung = true;
	} else if (guard->trap == TRAP_FAULT) {
		struct context_fault fault =
			context_take_fault(&guard->context);

		failure.cause = fault.name;
		failure.address = fault.has_address ? fault.address : 0;
		if ((uintptr_t)stack - 1 - failure.address < FENCE_SIZE)
			failure.cause = "it overflowed its stack";
	}
	failure.pc = guard->context.regs.pc;
	return failure;
}
