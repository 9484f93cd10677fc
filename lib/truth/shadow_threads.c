/*
 * One shadow stack serves all of a task's threads, since a coroutine may move from
 * one to another. A thread that gives up the CPU parks its stack and holds it.
 */
#include "lib/truth/shadow_stacks.h"

bool shadow_leave_thread(struct shadow *shadow, struct shadow_thread *thread)
{
	if (thread) {
		if (shadow->top - shadow->parked <= 1)
			return false;
		*thread = (struct shadow_thread){
			.serial = shadow_newest(shadow)->serial,
			.sp = shadow->sp,
			.frame = shadow->frame,
			.linked_at = shadow->linked_at,
			.watched = shadow->watched,
		};
		shadow_newest(shadow)->held = true;
		shadow_park(shadow);
	}
	shadow_drop(shadow, shadow->capacity - 1);
	return true;
}

bool shadow_enter_thread(struct shadow *shadow,
			 const struct shadow_thread *thread)
{
	size_t first = 0;

	while (shadow->call[first].serial != thread->serial)
		first += shadow_stack_size(shadow, first);
	if (shadow->capacity - shadow->parked <=
	    shadow_stack_size(shadow, first))
		return false;
	shadow->call[first].held = false;
	shadow_unpark(shadow, first, first);
	shadow->sp = thread->sp;
	shadow->frame = thread->frame;
	shadow->linked_at = thread->linked_at;
	shadow->watched = thread->watched;
	return true;
}
