/*
 * Nothing names the destination of a switch, a longjmp or an exception, and
 * nothing says where a stack begins or ends: one may even be an array in a frame
 * of another. All that we see is the pc and sp on arrival. So each live frame of
 * each stack is tried against those two, and the best fit wins.
 */
#include "lib/truth/landing.h"

#include "lib/truth/ahead.h"

/* How many entries of a parked stack are compared with what its memory holds. */
#define CHECKED_ENTRIES 64

/* The end of the frame that made a call. On a borrowed stack, its entry is no guide. */
static uint64_t frame_end(const struct shadow_call *call)
{
	return call[1].begun && call[1].links.home && call[1].sp < call->sp ?
		       call->sp + LEAST_STACK :
		       call[1].sp;
}

/*
 * With no symbols: whether pc may be a label of a function that has grown its frame.
 * The entry of a coroutine on an array there would save its link register.
 */
static bool may_follow_alloca(const struct shadow *shadow, size_t i,
			      uint64_t pc)
{
	const struct landmarks *landmarks = shadow->landmarks;

	return i >= shadow->top && shadow->call[i + 1].anchored &&
	       landmarks_is_nameless(landmarks, pc) &&
	       !landmarks_is_entry(landmarks, pc) &&
	       !landmarks_apart(landmarks, shadow->address[i] - 2, pc) &&
	       ahead_read(shadow->view, pc).link != LINK_NEEDED;
}

static enum fit fit_of(const struct shadow *shadow, size_t i, uint64_t pc,
		       uint64_t sp)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *call = &shadow->call[i];
	uint64_t address = shadow->address[i];
	/* A return address may lie just past the end of its function. */
	uint64_t inside = call->kind == SHADOW_CALL ? address - 2 : address;
	bool is_own = sp == call->sp;

	if (is_own && pc == address)
		return FIT_RETURN;
	if (sp < call->sp || (!is_own && sp >= frame_end(call)) ||
	    call->kind == SHADOW_HANDLER)
		return FIT_NONE;
	if (!landmarks_is_function(landmarks, pc)) {
		if (landmarks_together(landmarks, inside, pc))
			return is_own ? FIT_FRAME : FIT_INSIDE;
		/* The code that is switching cannot have been resumed elsewhere. */
		if (i == shadow->top && call->kind == SHADOW_SWITCH)
			return FIT_NONE;
		if (landmarks_is_return(landmarks, pc))
			return is_own ? FIT_SP : FIT_BETWEEN;
		if (is_own && landmarks_cover(landmarks, pc))
			return FIT_SP;
		if (!is_own && may_follow_alloca(shadow, i, pc))
			return FIT_BETWEEN;
	}
	/*
	 * The pc may be a handler's, or a new coroutine's entry. That one can only
	 * be on a stack that is over, or in an array that leaves it room.
	 */
	if (i < shadow->top || sp == shadow->call[shadow->capacity].sp ||
	    sp - call->sp >= LEAST_STACK)
		return FIT_NONE;
	return is_own ? FIT_SP : FIT_BETWEEN;
}

/* Whether the frames that are older than entry `i` lie `shift` bytes further on. */
static bool holds_callers(const struct shadow *shadow, size_t i, uint64_t shift)
{
	for (size_t end = i + CHECKED_ENTRIES;
	     ++i < end && shadow->call[i].kind != SHADOW_BOTTOM;)
		if (!shadow_is_intact(shadow, i, shift))
			return false;
	return true;
}

/* Of another thread's stack, only a call that has gone on elsewhere can be resumed. */
static bool is_free(const struct shadow *shadow, size_t first, size_t i)
{
	const struct shadow_call *call = &shadow->call[i];

	return !shadow->call[first].held ||
	       (i > first && call->begun && call->links.home);
}

/* Whether a running call has built its frame at `sp`, over what another left there. */
static bool has_borrowed(const struct shadow *shadow, struct landing match,
			 uint64_t sp)
{
	const struct shadow_call *call = &shadow->call[match.entry];

	return match.first == shadow->top && call[1].carried &&
	       sp - call->sp < LEAST_STACK;
}

/* Improves on `best` from the stack at `first`. Returns the stack's bottom. */
static size_t search_stack(const struct shadow *shadow, size_t first,
			   uint64_t pc, uint64_t sp, struct landing *best)
{
	struct landing match = { FIT_NONE };
	size_t i;

	for (i = first; shadow->call[i].kind != SHADOW_BOTTOM; i++) {
		enum fit fit = is_free(shadow, first, i) ?
				       fit_of(shadow, i, pc, sp) :
				       FIT_NONE;

		/* Frameless callees share their sp with the frame's owner. */
		if (fit > match.fit || (fit == FIT_SP && match.fit == FIT_SP))
			match = (struct landing){ fit, first, i };
	}
	/* Two stacks cannot both have a live frame at this very sp. */
	if (match.fit &&
	    (match.fit >= smaller(best->fit, FIT_SP) ||
	     (best->fit != FIT_RETURN && has_borrowed(shadow, match, sp))) &&
	    (first == shadow->top || holds_callers(shadow, match.entry, 0)))
		*best = match;
	return i;
}

/* A tie goes to the stack that ran last: the others' memory has been reused. */
struct landing landing_find(const struct shadow *shadow, uint64_t pc,
			    uint64_t sp)
{
	struct landing best = { FIT_NONE };

	for (size_t first = 0; first < shadow->parked; first++)
		first = search_stack(shadow, first, pc, sp, &best);
	search_stack(shadow, shadow->top, pc, sp, &best);
	return best;
}

/* A call that was made on an empty stack is no frame: the next visit starts afresh. */
bool landing_is_waiting(const struct shadow *shadow, struct landing landing)
{
	const struct shadow_call *call = &shadow->call[landing.entry];

	return landing.fit >= FIT_FRAME && landing.first != shadow->top &&
	       !(call->kind == SHADOW_CALL && call[1].kind == SHADOW_BOTTOM &&
		 call[1].sp == call->sp);
}

/*
 * A runtime may copy a stack to a larger place, as Go's does. A call then returns
 * with another sp, and its callers' return addresses have moved with it.
 */
static size_t search_moved(const struct shadow *shadow, size_t first,
			   uint64_t pc, uint64_t sp, struct landing *best)
{
	size_t i;

	for (i = first; shadow->call[i].kind != SHADOW_BOTTOM; i++)
		if (shadow->address[i] == pc && is_free(shadow, first, i) &&
		    (!best->fit || best->first != first) &&
		    holds_callers(shadow, i, sp - shadow->call[i].sp))
			*best = (struct landing){ FIT_RETURN, first, i };
	return i;
}

static struct landing find_moved(struct shadow *shadow, uint64_t pc,
				 uint64_t sp)
{
	struct landing best = { FIT_NONE };
	uint64_t shift;

	for (size_t first = 0; first < shadow->parked; first++)
		first = search_moved(shadow, first, pc, sp, &best);
	search_moved(shadow, shadow->top, pc, sp, &best);
	if (!best.fit)
		return best;
	shift = sp - shadow->call[best.entry].sp;
	for (size_t i = 0, size = shadow_stack_size(shadow, best.entry);
	     i < size; i++) {
		struct shadow_call *call = &shadow->call[best.entry + i];

		call->sp += shift;
		call->has_note = false;
		if (call->begun)
			call->links.frame_slot = 0;
	}
	return best;
}

/*
 * A new coroutine may be given a return address in the middle of the function
 * that is to end it. Any other link is left over, or an entry that is no caller.
 */
static bool is_made_up(const struct landmarks *landmarks, uint64_t link,
		       uint64_t pc)
{
	return link != pc && link % 2 == 0 &&
	       landmarks_cover(landmarks, link) &&
	       !landmarks_is_function(landmarks, link) &&
	       !landmarks_is_return(landmarks, link) &&
	       !landmarks_is_nameless(landmarks, link);
}

const char *landing_go(struct shadow *shadow, uint64_t pc, uint64_t sp,
		       uint64_t link)
{
	const struct landmarks *landmarks = shadow->landmarks;
	struct landing landing = landing_find(shadow, pc, sp);
	bool goes_back = landmarks_is_return(landmarks, pc) &&
			 !landmarks_is_function(landmarks, pc);

	if (goes_back && landing.fit < FIT_INSIDE) {
		struct landing moved = find_moved(shadow, pc, sp);

		if (moved.fit)
			landing = moved;
	}
	if (landing.fit)
		return shadow_resume(shadow, landing.first, landing.entry);
	if (goes_back)
		return shadow_lose_track(
			shadow, sp, "a jump went back to a frame that is gone");
	if (shadow_new_stack(shadow, sp))
		return shadow_full;
	return is_made_up(landmarks, link, pc) ?
		       shadow_push(shadow, SHADOW_CALL, link, sp) :
		       NULL;
}
