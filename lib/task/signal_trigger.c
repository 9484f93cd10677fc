/*
 * Raising a signal at a chosen instruction. For a step, the run loop simply stops
 * there. For an address, a breakpoint takes the instruction's place, but only
 * while the task runs: no walker ever sees it.
 */
#include "lib/base/bytes.h"
#include "lib/task/task.h"

bool signal_add_trigger(struct task *task, struct signal_trigger trigger)
{
	struct signals *signals = &task->signals;

	if (signals->trigger_count == SIGNAL_MAX_TRIGGERS)
		return false;
	signals->triggers[signals->trigger_count++] = trigger;
	return true;
}

uint64_t signal_fire_triggers(struct task *task)
{
	struct signals *signals = &task->signals;
	uint64_t next = UINT64_MAX;
	size_t kept = 0;

	signals->watching = false;
	for (size_t i = 0; i < signals->trigger_count; i++) {
		const struct signal_trigger *one = &signals->triggers[i];

		if (one->address ? one->address == task->context.regs.pc :
				   one->step <= task->steps) {
			signal_raise(task, NULL, one->number, SI_USER);
			continue;
		}
		if (one->address)
			signals->watching = true;
		else
			next = smaller(next, one->step);
		signals->triggers[kept++] = *one;
	}
	signals->trigger_count = kept;
	return next;
}

bool signal_is_watched(const struct signals *signals, uint64_t address)
{
	for (size_t i = 0; i < signals->trigger_count; i++)
		if (address && signals->triggers[i].address == address)
			return true;
	return false;
}

/* NULL for a trigger that waits for a step, since page 0 is never mapped. */
static void *place_of(struct task *task, const struct signal_trigger *one)
{
	return mmu_find(&task->space, one->address, MMU_EXECUTE);
}

bool signal_watches_writable(const struct task *task)
{
	for (size_t i = 0; i < task->signals.trigger_count; i++)
		if (mmu_find(&task->space, task->signals.triggers[i].address,
			     MMU_WRITE))
			return true;
	return false;
}

void signal_plant_triggers(struct task *task)
{
	for (size_t i = 0; i < task->signals.trigger_count; i++) {
		struct signal_trigger *one = &task->signals.triggers[i];
		void *place = place_of(task, one);

		if (place) {
			memcpy(one->hidden, place, sizeof(one->hidden));
			memcpy(place, context_breakpoint, sizeof(one->hidden));
		}
	}
	mmu_activate(&task->space);
}

/* In reverse, since two may share an address. */
void signal_lift_triggers(struct task *task)
{
	for (size_t i = task->signals.trigger_count; i--;) {
		const struct signal_trigger *one = &task->signals.triggers[i];
		void *place = place_of(task, one);

		/* The task may have stored a new instruction there. */
		if (place &&
		    !memcmp(place, context_breakpoint, sizeof(one->hidden)))
			memcpy(place, one->hidden, sizeof(one->hidden));
	}
	mmu_activate(&task->space);
}
