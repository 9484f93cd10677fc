/*
 * A jump may be a return, a call whose link was set by hand, a tail call, a jump
 * table, or the end of a longjmp or a switch. Its effect tells which.
 */
#include "lib/truth/ahead.h"
#include "lib/truth/move.h"
#include "registers.h"

/* A callee may return past this much data that follows the call. */
#define INLINE_DATA 16

/* An instruction that sets the link for a jump lies this close before it. */
#define LINK_DISTANCE 32
#define OTHER_LINK_DISTANCE 10

static bool leaves_function(const struct landmarks *landmarks,
			    const struct move *move)
{
	return landmarks_is_function(landmarks, move->pc) ||
	       landmarks_apart(landmarks, move->from, move->pc);
}

/* A compiler may get such a value by chance: s390x's ICM replaces an old link's low byte. */
static bool links_past_data(const struct shadow *shadow,
			    const struct move *move)
{
	struct branch writer;

	return move->link - move->next <= INLINE_DATA &&
	       !move->branch->conditional &&
	       branch_decode(&writer, shadow->view, shadow->linked_at) &&
	       writer.sets_link;
}

/* Whether the link that the activation has set looks like a return address. */
static bool is_new_link(const struct shadow *shadow, const struct move *move)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *call = shadow_newest(shadow);
	bool is_local = !landmarks_apart(landmarks, move->from, move->link);
	bool is_recent = move->from - shadow->linked_at <= LINK_DISTANCE;
	bool leaves = leaves_function(landmarks, move);

	if (landmarks_is_nameless(landmarks, move->from))
		return move->link == move->next ||
		       links_past_data(shadow, move) ||
		       (leaves && is_local && is_recent);
	if (!leaves || move->link == move->next || is_local)
		return leaves;
	/* A compiler, too, may keep a pointer to code in that register. */
	return !call->away && landmarks_cover(landmarks, move->link) &&
	       (move->sp == call->sp || is_recent) &&
	       !landmarks_is_nameless(landmarks, move->link);
}

/*
 * Whether a jump leaves a link behind, for a function to return to. The link of
 * an earlier call may serve again, as in an interpreter's loop. But it is also
 * there at any jump to a cold part or a shared epilogue, so the target decides.
 */
static bool calls_by_hand(const struct shadow *shadow, const struct move *move)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *call = shadow_newest(shadow);
	const struct module *program = shadow->view->modules;

	/* Only in a recursion, with a frame in place, is its own link a new one. */
	if (move->link == move->pc ||
	    (move->link == shadow->address[shadow->top] &&
	     (!call->linked_by_hand || move->sp == call->sp)) ||
	    (move->sp > call->sp && !call->links.home &&
	     call->kind != SHADOW_BOTTOM))
		return false;
	if (call->linked_by_hand)
		return is_new_link(shadow, move) &&
		       ahead_read(shadow->view, move->pc).link != LINK_DROPPED;
	/* A coroutine's first function returns to a link that no call has made. */
	if (!call->begun ||
	    (!landmarks_is_return(landmarks, move->link) &&
	     move->link != move->from) ||
	    !leaves_function(landmarks, move) ||
	    landmarks_apart(landmarks, move->from, move->link))
		return false;
	/*
	 * The outermost function has no other link to pass on. Only a loader jumps
	 * from there to code that is outermost too.
	 */
	if (call->kind == SHADOW_BOTTOM && move->sp == call->sp)
		return move->pc != program->elf.header.e_entry + program->bias;
	return ahead_read(shadow->view, move->pc).link == LINK_NEEDED;
}

/* These are scratch registers, which may hold a label's address from long ago. */
static bool has_just_made_other_link(const struct shadow *shadow, uint64_t from)
{
	struct branch branch;

	for (uint64_t at = from - OTHER_LINK_DISTANCE; at < from; at += 2)
		if (branch_decode(&branch, shadow->view, at) &&
		    branch.makes_other_link)
			return true;
	return false;
}

static bool calls_millicode_by_hand(const struct shadow *shadow,
				    const struct move *move)
{
	/* Jump tables go through the same registers. */
	return any_register_holds(move->regs, CPU_OTHER_LINKS, move->next) &&
	       move->next != shadow->jumped_to &&
	       landmarks_is_function(shadow->landmarks, move->pc) &&
	       !landmarks_is_function(shadow->landmarks, move->next) &&
	       has_just_made_other_link(shadow, move->from) &&
	       !ahead_read(shadow->view, move->pc).is_thunk;
}

/* A return is known by its effect. Doubtful calls may lie above its own. */
static bool follow_return(struct shadow *shadow, const struct move *move)
{
	for (size_t i = shadow->top; i < shadow->capacity; i++) {
		const struct shadow_call *call = &shadow->call[i];

		if (shadow->address[i] == move->pc &&
		    (call->sp == move->sp ||
		     (call->millicode && !call->away))) {
			shadow_drop(shadow, i);
			return true;
		}
		if (!call->doubtful)
			break;
	}
	return false;
}

/* Whether it returns with another sp, or past data that follows the call. */
static bool returns_oddly(const struct shadow *shadow, const struct move *move)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *call = shadow_newest(shadow);
	uint64_t back = shadow->address[shadow->top];

	if (move->pc - back > INLINE_DATA || call->kind != SHADOW_CALL)
		return false;
	/* With no symbols, it may be a tail call to the function after the caller. */
	if (move->pc != back)
		return move->sp == call->sp && move->link == back &&
		       !landmarks_is_function(landmarks, move->pc) &&
		       (move->branch->kind == BRANCH_RETURN ||
			!landmarks_is_nameless(landmarks, move->pc)) &&
		       landmarks_apart(landmarks, move->from, move->pc) &&
		       ahead_read(shadow->view, move->pc).link != LINK_NEEDED;
	/* In a recursion, a jump table may lead there too. */
	return (move->sp > call->sp ||
		landmarks_apart(landmarks, move->from, move->pc)) &&
	       (move->sp == call->sp ||
		landing_find(shadow, move->pc, move->sp).fit != FIT_RETURN) &&
	       !call->away;
}

/* Where a jump was made. A branch thunk stands for the jump that led to it. */
static uint64_t origin(const struct shadow *shadow, const struct move *move)
{
	return shadow_newest(shadow)->links.home &&
			       move->from == shadow->direct_to &&
			       ahead_read(shadow->view, move->from).is_thunk ?
		       shadow->direct_from :
		       move->from;
}

/* Whether an address may be a label of the function that made the newest call. */
static bool is_in_caller(const struct shadow *shadow, uint64_t pc)
{
	return !landmarks_is_entry(shadow->landmarks, pc) &&
	       !landmarks_apart(shadow->landmarks,
				shadow->address[shadow->top] - 2, pc);
}

/* Whether an indirect jump that is no return leaves the newest activation. */
static bool abandons_frame(const struct shadow *shadow, const struct move *move)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *call = shadow_newest(shadow);
	uint64_t back = shadow->address[shadow->top];
	bool returns = move->branch->kind == BRANCH_RETURN;
	bool is_entry = landmarks_is_function(landmarks, move->pc);
	bool stays =
		!is_entry &&
		!landmarks_apart(landmarks, origin(shadow, move), move->pc);

	if (call->away)
		return !stays || call->switching;
	/* A frame that an earlier visit left on that stack is not resumed. */
	if (call->carried && stays && !call->switching)
		return false;
	/* On a stack that it has borrowed, sp says nothing of its frame. */
	if (call->carried || (call->links.home && stays && !call->switching))
		return call->switching ||
		       landing_find(shadow, move->pc, move->sp).fit >=
			       FIT_FRAME;
	/* A tail call may drop stack arguments. Millicode moves sp as it likes. */
	if (move->sp > call->sp && call->kind != SHADOW_BOTTOM)
		return !call->millicode &&
		       (move->link != back || call->sp_replaced ||
			move->sp > call[1].sp ||
			(!stays &&
			 (returns || is_in_caller(shadow, move->pc))));
	if (call->sp_cut && move->sp == call->sp && call->kind == SHADOW_CALL)
		return true;
	if (is_entry || (stays && !call->switching) ||
	    !(returns || call->switching || call->sp_replaced))
		return false;
	if (landmarks_is_return(landmarks, move->pc) && !stays)
		return true;
	/* Else it may as well go to a tracer's stub, which returns in its place. */
	return move->sp == call->sp && call->kind == SHADOW_CALL &&
	       !landmarks_apart(landmarks, back - 2, move->pc);
}

/*
 * A switch may end in a direct jump: to a new coroutine's entry, or to a label, with
 * the very sp of an older frame. Code that goes on to take sp from a pointer into the
 * frame is a shared epilogue, and a thunk has yet to make the real jump.
 */
static bool ends_switch(const struct shadow *shadow, const struct move *move)
{
	const struct shadow_call *call = shadow_newest(shadow);
	struct landing landing;
	struct ahead ahead;

	if (!call->away || move->branch->conditional)
		return false;
	ahead = ahead_read(shadow->view, move->pc);
	if (ahead.is_thunk)
		return false;
	if (landmarks_is_function(shadow->landmarks, move->pc))
		return ahead.first_sp_source == CPU_SP ||
		       move->regs->reg[ahead.first_sp_source] - move->sp >
			       call->sp - move->sp ||
		       move->sp > call->sp;
	landing = landing_find(shadow, move->pc, move->sp);
	return landing.fit >= FIT_SP && landing.first == shadow->top &&
	       move->sp > call->sp &&
	       landmarks_apart(shadow->landmarks, move->from, move->pc);
}

/* A tail call, a jump table or a branch. The activation goes on. */
static void follow_plain_jump(struct shadow *shadow, const struct move *move,
			      bool was_switching)
{
	struct shadow_call *call = shadow_newest(shadow);

	call->linked_by_hand &= move->link != move->pc;
	if (move->branch->kind != BRANCH_DIRECT) {
		shadow->jumped_to = move->pc;
	} else {
		shadow->direct_from = move->from;
		shadow->direct_to = move->pc;
	}
	/* A retpoline calls a label, and returns to its real target. */
	if (call->doubtful && was_switching &&
	    move->branch->kind == BRANCH_RETURN)
		shadow_drop(shadow, shadow->top);
	/* The function that a tail call goes to saves registers in its own way. */
	else if (call->begun && move->sp >= call->sp &&
		 move->link == shadow->address[shadow->top])
		call->links.return_slot = call->links.frame_slot = 0;
}

const char *move_follow_jump(struct shadow *shadow, const struct move *move)
{
	const struct branch *branch = move->branch;
	struct shadow_call *call = shadow_newest(shadow);
	bool is_direct = branch->kind == BRANCH_DIRECT,
	     was_switching = call->switching;
	bool abandons;

	if (!is_direct && follow_return(shadow, move))
		return NULL;
	if (branch->conditional && move->pc == move->next)
		return NULL;
	if (!is_direct && returns_oddly(shadow, move)) {
		shadow_drop(shadow, shadow->top);
		return NULL;
	}
	abandons = call->kind != SHADOW_INTERRUPTED &&
		   (is_direct ? ends_switch(shadow, move) :
				abandons_frame(shadow, move));
	if (calls_by_hand(shadow, move) &&
	    !(abandons &&
	      landing_find(shadow, move->pc, move->sp).fit >= FIT_FRAME)) {
		move_end_switching(shadow);
		call->linked_by_hand = false;
		return move_push_call(shadow, move, move->link, false, false);
	}
	if (calls_millicode_by_hand(shadow, move))
		return move_push_call(shadow, move, move->next, true, false);
	if (abandons || !is_direct ||
	    (was_switching &&
	     landmarks_is_function(shadow->landmarks, move->pc) &&
	     !ahead_read(shadow->view, move->pc).is_thunk))
		move_end_switching(shadow);
	if (abandons)
		return move_land(shadow, move);
	follow_plain_jump(shadow, move, was_switching);
	return NULL;
}
