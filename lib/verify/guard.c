#include "lib/verify/guard.h"

#include "lib/base/pool.h"

#define STACK_SIZE (256u << 10)

void guard_init(struct guard *guard, const struct source *task_source,
		uint64_t patience)
{
	guard->watchdog = *task_source;
	guard->shared = source_is_timer(task_source->driver);
	guard->patience = patience;
	guard->alarm_set = 0;
	guard->stack_end = (uint8_t *)pool_take(STACK_SIZE) + STACK_SIZE;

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

	cpu_allow_interrupts();
	guard->function(guard->argument);
}

/*
 * Setting a timer costs QEMU about as much as a whole step. A second timer need
 * only be put off now and then; should it go off in the task, that is just an
 * early interrupt.
 */
static void start_watchdog(struct guard *guard)
{
	if (!guard->watchdog.driver->set_alarm) {
		source_arm(&guard->watchdog, guard->patience);
	} else if (!guard->alarm_set ||
		   meter_since(guard->alarm_set) > guard->patience) {
		guard->alarm_set = cpu_meter();
		source_set_alarm(&guard->watchdog, 2 * guard->patience);
	}
}

bool guard_call(struct guard *guard, void (*function)(void *), void *argument)
{
	int trap;

	guard->function = function;
	guard->argument = argument;
	start_watchdog(guard);
	trap = context_call(&guard->context, run, guard, guard->stack_end);
	/* A shared timer is about to be set again for the next step. */
	if (trap != TRAP_DONE || !guard->shared)
		guard->watchdog.driver->disarm();
	return trap == TRAP_DONE;
}
