/* Calls, and leaving an activation for another stack. */
#include "lib/truth/move.h"

/* Notes where the newest activation is left, since it may be resumed there. */
static const char *leave(struct shadow *shadow, const struct move *move)
{
	struct shadow_call *call = shadow_newest(shadow);
	uint64_t sp = call->links.home ?: shadow->sp;

	call->links.home = 0;
	call->away = call->carried = call->linked_by_hand = false;
	call->sp_replaced = call->sp_cut = false;
	return shadow_push(shadow, SHADOW_SWITCH, move->from,
			   smaller(sp, call->sp));
}

const char *move_land(struct shadow *shadow, const struct move *move)
{
	return leave(shadow, move) ?:
		       landing_go(shadow, move->pc, move->sp, move->link);
}

const char *move_push_call(struct shadow *shadow, const struct move *move,
			   uint64_t back, bool millicode, bool doubtful)
{
	if (shadow_push(shadow, SHADOW_CALL, back, move->sp))
		return shadow_full;
	shadow_newest(shadow)->millicode = millicode;
	shadow_newest(shadow)->doubtful = doubtful;
	landmarks_add_call(shadow->landmarks, move->pc, back);
	return NULL;
}

/*
 * Code reads its own address by "calling" the next instruction, or the one
 * after some data. Only the symbols can tell that from a real call that ends a
 * function and goes to the function that follows. Where there are none we take
 * it for a call, since compilers make those and never the other.
 */
static bool reads_pc(const struct landmarks *landmarks, const struct move *move)
{
	return move->branch->skips_data ||
	       (move->pc == move->next &&
		(move->branch->millicode ||
		 !landmarks_is_nameless(landmarks, move->pc)));
}

/* A stripped library names only some functions. What lies between them is others. */
static bool is_inside_function(const struct landmarks *landmarks, uint64_t pc)
{
	return landmarks_cover(landmarks, pc) &&
	       !landmarks_is_nameless(landmarks, pc);
}

const char *move_follow_call(struct shadow *shadow, const struct move *move)
{
	const struct shadow_call *newest = shadow_newest(shadow);
	const struct branch *branch = move->branch;
	bool doubtful = false;

	if (branch->direct &&
	    !landmarks_is_function(shadow->landmarks, move->pc)) {
		if (reads_pc(shadow->landmarks, move))
			return NULL;
		doubtful = move->pc == move->next ||
			   is_inside_function(shadow->landmarks, move->pc);
	}
	/* In a loop, such a read must not pile up. */
	if (newest->doubtful && newest->sp == move->sp &&
	    shadow->address[shadow->top] == move->next)
		return NULL;
	return move_push_call(shadow, move, move->next, branch->millicode,
			      doubtful);
}

/* With no symbols, sp must be too close to an older frame's to be a lent stack's. */
static bool enters_handler(const struct shadow *shadow, const struct move *move,
			   struct landing target)
{
	return target.fit && target.first == shadow->top &&
	       !move->branch->direct &&
	       !landmarks_is_entry(shadow->landmarks, move->pc) &&
	       (target.fit > FIT_BETWEEN ||
		move->sp - shadow->call[target.entry].sp < LEAST_STACK);
}

/*
 * A call on another stack continues the chain. But it may resume a coroutine,
 * enter a handler in an older frame, be the first call of a coroutine that was
 * resumed, or follow a link of zero, with which a new one ends its chain.
 */
const char *move_follow_call_away(struct shadow *shadow,
				  const struct move *move)
{
	const struct shadow_call *call = shadow_newest(shadow);
	struct landing landing = landing_find(shadow, move->from, move->sp);
	struct landing target = landing_find(shadow, move->pc, move->sp);
	const char *lost = NULL;

	if (target.fit == FIT_RETURN || enters_handler(shadow, move, target))
		return move_land(shadow, move);
	if (landing_is_waiting(shadow, landing))
		lost = leave(shadow, move) ?:
					     shadow_resume(shadow, landing.first,
							   landing.entry);
	else if (!call->links.link && !call->links.return_slot)
		lost = leave(shadow, move) ?:
					     shadow_new_stack(shadow, move->sp);
	return lost ?: move_follow_call(shadow, move);
}
