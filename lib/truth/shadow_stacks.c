/* Parking the stack of a coroutine that is left, and taking it up again. */
#include "lib/truth/shadow_stacks.h"

#include "lib/base/bytes.h"

/*
 * A coroutine's end is not signalled, and several may take turns on one stack by
 * copying it. So this many are kept of those that began at the same sp.
 */
#define MAX_SHARING 32

static void move(struct shadow *shadow, size_t to, size_t from, size_t count)
{
	memmove(&shadow->address[to], &shadow->address[from],
		count * sizeof(*shadow->address));
	memmove(&shadow->call[to], &shadow->call[from],
		count * sizeof(*shadow->call));
	memmove(&shadow->note[to], &shadow->note[from],
		count * sizeof(*shadow->note));
}

size_t shadow_stack_size(const struct shadow *shadow, size_t first)
{
	size_t i = first;

	while (shadow->call[i].kind != SHADOW_BOTTOM)
		i++;
	return i + 1 - first;
}

static void discard(struct shadow *shadow, size_t first, size_t size)
{
	shadow->parked -= size;
	move(shadow, first, first + size, shadow->parked - first);
}

/* Forgets the oldest of the stacks that began at `sp`, if there are too many. */
static void limit_sharing(struct shadow *shadow, uint64_t sp)
{
	size_t count = 0, oldest = 0;

	for (size_t first = 0, size; first < shadow->parked; first += size) {
		size = shadow_stack_size(shadow, first);
		if (shadow->call[first + size - 1].sp == sp &&
		    !shadow->call[first].held && !count++)
			oldest = first;
	}
	if (count >= MAX_SHARING)
		discard(shadow, oldest, shadow_stack_size(shadow, oldest));
}

/* Parks the entries that are newer than `end`, as a stack with this bottom. */
static void park(struct shadow *shadow, size_t end, struct shadow_call bottom)
{
	size_t first = shadow->top, size = end - first;

	shadow_drop(shadow, end - 1);
	move(shadow, shadow->parked, first, size);
	shadow->parked += size;
	shadow->address[shadow->parked] = 0;
	shadow->call[shadow->parked++] = bottom;
}

static struct shadow_call new_bottom(struct shadow *shadow, uint64_t sp)
{
	return (struct shadow_call){
		.sp = sp,
		.serial = ++shadow->serial & SHADOW_SERIAL_MASK,
		.kind = SHADOW_BOTTOM,
	};
}

void shadow_park(struct shadow *shadow)
{
	park(shadow, shadow->capacity, shadow->call[shadow->capacity]);
	shadow->note[shadow->parked - 1] = shadow->note[shadow->capacity];
}

void shadow_start_stack(struct shadow *shadow, uint64_t sp)
{
	shadow->top = shadow->capacity;
	shadow->address[shadow->top] = 0;
	*shadow_newest(shadow) = new_bottom(shadow, sp);
}

const char *shadow_new_stack(struct shadow *shadow, uint64_t sp)
{
	if (shadow->top - shadow->parked <= 1)
		return shadow_full;
	shadow_park(shadow);
	limit_sharing(shadow, sp);
	shadow_start_stack(shadow, sp);
	return NULL;
}

const char *shadow_lose_track(struct shadow *shadow, uint64_t sp,
			      const char *why)
{
	bool was_known = !shadow->call[shadow->capacity].unknown;

	if (shadow_new_stack(shadow, sp))
		return shadow_full;
	shadow_newest(shadow)->unknown = true;
	return was_known ? why : NULL;
}

/*
 * Drops `entry` and all that are newer. Calls that one of them made on another
 * stack are parked instead: that may have been the start of a coroutine.
 */
static void unwind(struct shadow *shadow, size_t entry)
{
	for (size_t i = shadow->top + 1; i <= entry; i++) {
		const struct shadow_call *call = &shadow->call[i];
		uint64_t sp = call[-1].sp;

		if (call->begun && call->links.home &&
		    call[-1].kind == SHADOW_CALL &&
		    shadow->top - shadow->parked > 1) {
			limit_sharing(shadow, sp);
			park(shadow, i, new_bottom(shadow, sp));
		}
	}
	shadow_drop(shadow, entry);
}

/* Entries that are newer than `entry` stay parked, as a stack of their own. */
void shadow_unpark(struct shadow *shadow, size_t first, size_t entry)
{
	size_t size = shadow_stack_size(shadow, entry);

	shadow->top = shadow->capacity + 1 - size;
	move(shadow, shadow->top, entry, size);
	for (size_t i = shadow->top; i < shadow->capacity; i++)
		shadow_count(shadow, i, 1);
	if (entry != first) {
		shadow->address[entry] = 0;
		shadow->call[entry] =
			new_bottom(shadow, shadow->call[entry - 1].sp);
		entry++;
		size--;
	}
	discard(shadow, entry, size);
}

/* Another thread keeps the calls that it has made since it left this coroutine. */
const char *shadow_resume(struct shadow *shadow, size_t first, size_t entry)
{
	if (first != shadow->top) {
		size_t taken = shadow->call[first].held ? entry : first;

		if (shadow->top - shadow->parked <=
		    shadow_stack_size(shadow, taken))
			return shadow_full;
		shadow_park(shadow);
		shadow_unpark(shadow, first, taken);
		entry += shadow->top - taken;
	}
	unwind(shadow, entry);
	return NULL;
}
