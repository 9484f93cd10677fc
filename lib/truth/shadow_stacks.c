/*
 * Where a context switch has gone. Nothing names its destination, and nothing
 * says where a stack begins or ends: one may even be an array in a frame of
 * another. All that we see is the pc and sp on arrival. So each live frame of
 * each stack is tried against those two, and the best fit wins.
 */
#include "lib/truth/shadow_stacks.h"

#include "lib/base/bytes.h"

/* How well an arrival fits the frame that made an entry, from worst to best. */
enum fit {
	FIT_NONE,
	FIT_BETWEEN, /* sp is inside the frame, and some call once returned to pc */
	FIT_INSIDE, /* sp is inside the frame, and pc in its function: alloca */
	FIT_SP, /* sp is the frame's own, but pc may be in a part such as f.cold */
	FIT_FRAME, /* sp is the frame's own, and pc in its function: longjmp */
	FIT_RETURN, /* the entry's very address and sp: a coroutine resumes */
};

struct match {
	enum fit fit;
	size_t first; /* the newest entry of its stack */
	size_t entry;
};

static enum fit fit_of(const struct shadow *shadow, size_t i, uint64_t pc,
		       uint64_t sp)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *call = &shadow->call[i];
	uint64_t address = shadow->address[i];
	/* A return address may lie just past the end of its function. */
	uint64_t inside = call->kind == SHADOW_CALL ? address - 2 : address;

	if (sp == call->sp && pc == address)
		return FIT_RETURN;
	if (sp < call->sp || (sp > call->sp && sp >= call[1].sp) ||
	    call->kind == SHADOW_HANDLER ||
	    landmarks_is_function(landmarks, pc))
		return FIT_NONE;
	if (landmarks_together(landmarks, inside, pc))
		return sp == call->sp ? FIT_FRAME : FIT_INSIDE;
	if (landmarks_is_return(landmarks, pc))
		return sp == call->sp ? FIT_SP : FIT_BETWEEN;
	/* Without symbols, the pc may as well be a new coroutine's entry. */
	return sp == call->sp && landmarks_cover(landmarks, pc) ? FIT_SP :
								  FIT_NONE;
}

/* Improves on `best` from the stack at `first`. Returns the stack's bottom. */
static size_t search_stack(const struct shadow *shadow, size_t first,
			   uint64_t pc, uint64_t sp, struct match *best)
{
	struct match match = { FIT_NONE };
	size_t i;

	for (i = first; shadow->call[i].kind != SHADOW_BOTTOM; i++) {
		enum fit fit = fit_of(shadow, i, pc, sp);

		/* Frameless callees share their sp with the frame's owner. */
		if (fit > match.fit || (fit == FIT_SP && match.fit == FIT_SP))
			match = (struct match){ fit, first, i };
	}
	/* Two stacks cannot both have a live frame at this very sp. */
	if (match.fit >= smaller(best->fit, FIT_SP))
		*best = match;
	return i;
}

/* A tie goes to the stack that ran last: the others' memory has been reused. */
static struct match search(const struct shadow *shadow, uint64_t pc,
			   uint64_t sp)
{
	struct match best = { FIT_NONE };

	for (size_t first = 0; first < shadow->parked; first++)
		first = search_stack(shadow, first, pc, sp, &best);
	search_stack(shadow, shadow->top, pc, sp, &best);
	return best;
}

static void move(struct shadow *shadow, size_t to, size_t from, size_t count)
{
	memmove(&shadow->address[to], &shadow->address[from],
		count * sizeof(*shadow->address));
	memmove(&shadow->call[to], &shadow->call[from],
		count * sizeof(*shadow->call));
	memmove(&shadow->note[to], &shadow->note[from],
		count * sizeof(*shadow->note));
}

/* How many entries the stack at `first` has, with its bottom. */
static size_t size_of(const struct shadow *shadow, size_t first)
{
	size_t i = first;

	while (shadow->call[i].kind != SHADOW_BOTTOM)
		i++;
	return i + 1 - first;
}

static void park(struct shadow *shadow)
{
	size_t first = shadow->top, size = shadow->capacity + 1 - first;

	shadow_drop(shadow, shadow->capacity - 1);
	move(shadow, shadow->parked, first, size);
	shadow->parked += size;
}

static void discard(struct shadow *shadow, size_t first, size_t size)
{
	shadow->parked -= size;
	move(shadow, first, first + size, shadow->parked - first);
}

/* Parks the running stack, and runs the matching one from its frame on. */
static const char *resume(struct shadow *shadow, struct match match)
{
	size_t size = size_of(shadow, match.first);
	size_t kept = match.first + size - (match.entry + 1);

	if (shadow->top - shadow->parked <= kept)
		return shadow_full;
	park(shadow);
	shadow->top = shadow->capacity + 1 - kept;
	move(shadow, shadow->top, match.entry + 1, kept);
	for (size_t i = shadow->top; i < shadow->capacity; i++)
		shadow_count(shadow, i, 1);
	discard(shadow, match.first, size);
	return NULL;
}

void shadow_start_stack(struct shadow *shadow, uint64_t sp)
{
	shadow->top = shadow->capacity;
	shadow->address[shadow->top] = 0;
	*shadow_newest(shadow) = (struct shadow_call){
		.sp = sp,
		.serial = ++shadow->serial & (UINT64_MAX >> 8),
		.kind = SHADOW_BOTTOM,
	};
}

/* A coroutine's end is not signalled. Drop its calls when a new one starts at the same sp. */
static const char *start_coroutine(struct shadow *shadow, uint64_t sp)
{
	if (shadow->top - shadow->parked <= 1)
		return shadow_full;
	park(shadow);
	for (size_t first = 0, size; first < shadow->parked; first += size) {
		size = size_of(shadow, first);
		if (shadow->call[first + size - 1].sp == sp) {
			discard(shadow, first, size);
			break;
		}
	}
	shadow_start_stack(shadow, sp);
	return NULL;
}

bool shadow_awaits(const struct shadow *shadow, uint64_t pc, uint64_t sp)
{
	return search(shadow, pc, sp).fit == FIT_RETURN;
}

const char *shadow_land(struct shadow *shadow, uint64_t pc, uint64_t sp)
{
	struct match match = search(shadow, pc, sp);

	if (match.fit == FIT_NONE) {
		if (landmarks_is_return(shadow->landmarks, pc) &&
		    !landmarks_is_function(shadow->landmarks, pc))
			return "a context switch went back to a frame that is gone";
		return start_coroutine(shadow, sp);
	}
	if (match.first != shadow->top)
		return resume(shadow, match);
	shadow_drop(shadow, match.entry);
	return NULL;
}

bool shadow_goto(struct shadow *shadow, uint64_t pc, uint64_t sp,
		 bool by_return)
{
	struct match match = { FIT_NONE };

	search_stack(shadow, shadow->top, pc, sp, &match);
	/* After a call that never returns, the label is that call's own. */
	if ((match.fit != FIT_RETURN || by_return) &&
	    ((match.fit != FIT_FRAME && match.fit != FIT_INSIDE) ||
	     landmarks_is_return(shadow->landmarks, pc)))
		return false;
	shadow_drop(shadow, match.entry);
	return true;
}
