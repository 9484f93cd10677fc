/* What each instruction, and each signal, does to the shadow stack. */
#include "lib/truth/shadow.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/truth/shadow_stacks.h"

const char shadow_full[] = "the calls are nested deeper than the limit";

#define LONGEST_INSTRUCTION 6

/* An instruction that has run, and where it has left the task. */
struct move {
	const struct branch *branch;
	uint64_t from;
	uint64_t next; /* the address after it */
	uint64_t pc;
	uint64_t sp;
};

void shadow_init(struct shadow *shadow, struct landmarks *landmarks,
		 size_t capacity, uint64_t sp)
{
	memset(shadow, 0, sizeof(*shadow));
	shadow->landmarks = landmarks;
	shadow->address = pool_take((capacity + 1) * sizeof(*shadow->address));
	shadow->call = pool_take((capacity + 1) * sizeof(*shadow->call));
	shadow->note = pool_take((capacity + 1) * sizeof(*shadow->note));
	shadow->capacity = capacity;
	shadow->sp = sp;
	shadow_start_stack(shadow, sp);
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

static const char *follow_call(struct shadow *shadow, const struct move *move)
{
	const struct shadow_call *newest = shadow_newest(shadow);
	const struct branch *branch = move->branch;
	bool doubtful = false;

	if (branch->direct &&
	    !landmarks_is_function(shadow->landmarks, move->pc)) {
		if (reads_pc(shadow->landmarks, move))
			return NULL;
		doubtful = move->pc == move->next ||
			   landmarks_cover(shadow->landmarks, move->pc);
	}
	/* In a loop, such a read must not pile up. */
	if (newest->doubtful && newest->sp == move->sp &&
	    shadow->address[shadow->top] == move->next)
		return NULL;

	if (shadow_push(shadow, SHADOW_CALL, move->next, move->sp))
		return shadow_full;
	shadow_newest(shadow)->millicode = branch->millicode;
	shadow_newest(shadow)->doubtful = doubtful;
	landmarks_add_return(shadow->landmarks, move->next);
	return NULL;
}

/* A return is known by its effect. Doubtful calls may lie above its own. */
static bool follow_return(struct shadow *shadow, uint64_t pc, uint64_t sp)
{
	for (size_t i = shadow->top; i < shadow->capacity; i++) {
		const struct shadow_call *call = &shadow->call[i];

		if (shadow->address[i] == pc &&
		    (call->sp == sp || call->millicode)) {
			shadow_drop(shadow, i);
			return true;
		}
		if (!call->doubtful)
			break;
	}
	return false;
}

static const char *follow_jump(struct shadow *shadow, const struct move *move)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *newest = shadow_newest(shadow);

	/* A jump to the next instruction was not taken, unless it returned. */
	if (follow_return(shadow, move->pc, move->sp) || move->pc == move->next)
		return NULL;

	/* What is left should be a jump table or a tail call. */
	if (newest->kind != SHADOW_BOTTOM && !newest->millicode &&
	    move->sp > newest->sp)
		return shadow_goto(shadow, move->pc, move->sp,
				   move->branch->kind == BRANCH_RETURN) ?
			       NULL :
			       "a jump abandoned frames outside any marked context switch";
	if (move->branch->kind == BRANCH_RETURN &&
	    !landmarks_is_function(landmarks, move->pc) &&
	    landmarks_apart(landmarks, move->from, move->pc))
		return "a return does not match the newest call";
	return NULL;
}

static const char *follow_plainly(struct shadow *shadow,
				  const struct move *move)
{
	/* A real callee would not take its caller's frame away. */
	while (shadow_newest(shadow)->doubtful &&
	       move->sp > shadow_newest(shadow)->sp)
		shadow_drop(shadow, shadow->top);

	if (move->branch->kind == BRANCH_NONE)
		return NULL;
	return move->branch->kind == BRANCH_CALL ? follow_call(shadow, move) :
						   follow_jump(shadow, move);
}

/*
 * An instruction in a marked range. Until sp is replaced, such code may call
 * and return as any other does. The switch is made on leaving the range, or at
 * the first call on the other stack.
 */
static const char *follow_switch(struct shadow *shadow, const struct move *move)
{
	const struct landmarks *landmarks = shadow->landmarks;
	struct shadow_call *range = shadow_newest(shadow);
	enum branch_kind kind = move->branch->kind;
	bool stays = landmarks_in_switch(landmarks, move->pc);
	const char *lost;

	if (move->sp != shadow->sp && !move->branch->adjusts_sp)
		range->sp_replaced = true;
	if (stays && kind != BRANCH_CALL &&
	    (range->sp_replaced || kind == BRANCH_NONE))
		return NULL;

	if (!range->sp_replaced &&
	    (stays || kind == BRANCH_NONE || kind == BRANCH_CALL ||
	     landmarks_is_function(landmarks, move->pc))) {
		shadow_drop(shadow, shadow->top);
		return follow_plainly(shadow, move);
	}
	if (kind != BRANCH_CALL || shadow_awaits(shadow, move->pc, move->sp))
		return shadow_land(shadow, move->pc, move->sp);
	lost = shadow_land(shadow, move->from, move->sp);
	return lost ? lost : follow_call(shadow, move);
}

const char *shadow_follow(struct shadow *shadow, const struct branch *branch,
			  uint64_t from, uint64_t pc, uint64_t sp)
{
	struct move move = { branch, from, from + branch->length, pc, sp };
	const char *lost = shadow_newest(shadow)->kind == SHADOW_SWITCH ?
				   follow_switch(shadow, &move) :
				   follow_plainly(shadow, &move);

	shadow->sp = sp;
	if (!lost && landmarks_in_switch(shadow->landmarks, pc) &&
	    shadow_newest(shadow)->kind != SHADOW_SWITCH)
		return shadow_push(shadow, SHADOW_SWITCH, pc, sp);
	return lost;
}

const char *shadow_enter_handler(struct shadow *shadow, uint64_t pc,
				 uint64_t trampoline, uint64_t handler_sp)
{
	if (shadow_push(shadow, SHADOW_INTERRUPTED, pc, shadow->sp))
		return shadow_full;
	shadow->sp = handler_sp;
	return shadow_push(shadow, SHADOW_HANDLER, trampoline, handler_sp);
}

uint64_t shadow_signal_frame(struct shadow *shadow)
{
	if (!shadow->handlers)
		return 0;
	for (size_t i = shadow->top; !shadow->handler; i++) {
		if (shadow->call[i].kind == SHADOW_HANDLER)
			shadow->handler = i;
	}
	return shadow->call[shadow->handler].sp;
}

/*
 * Skipping an instruction leaves the callers as they were. Any other edit makes
 * the frame half one context and half another, until rt_sigreturn loads it.
 */
void shadow_watch_context(struct shadow *shadow,
			  const struct shadow_context *saved)
{
	size_t i = shadow->handler + 1;
	struct shadow_call *call = &shadow->call[i];
	const struct shadow_context *old = &call->delivered;

	if (!old->sp)
		call->delivered = *saved;
	shadow_count(shadow, i, -1);
	call->edited = saved->pc - old->pc > LONGEST_INSTRUCTION ||
		       saved->sp != old->sp || saved->link != old->link ||
		       saved->frame != old->frame;
	shadow->address[i] = call->edited ? old->pc : saved->pc;
	shadow_count(shadow, i, 1);
}

/*
 * A handler may edit the registers that it returns to: to skip an instruction,
 * to return from a call through a bad pointer, to make the interrupted function
 * call another, or to run another coroutine.
 */
const char *shadow_leave_handler(struct shadow *shadow, uint64_t pc,
				 uint64_t sp, uint64_t link)
{
	const struct landmarks *landmarks = shadow->landmarks;
	size_t i = shadow->top;
	uint64_t old_pc, old_sp;
	bool relinked;

	while (i < shadow->capacity &&
	       shadow->call[i].kind != SHADOW_INTERRUPTED)
		i++;
	if (i == shadow->capacity)
		return "rt_sigreturn was called outside any signal handler";
	old_pc = shadow->address[i];
	old_sp = shadow->call[i].sp;
	relinked = shadow->call[i].edited &&
		   link != shadow->call[i].delivered.link;
	shadow_drop(shadow, i);
	shadow->sp = sp;
	if (sp != old_sp) {
		shadow_push(shadow, SHADOW_SWITCH, old_pc, old_sp);
		return shadow_land(shadow, pc, sp);
	}
	if (relinked && landmarks_is_function(landmarks, pc) &&
	    landmarks_together(landmarks, old_pc, link))
		return shadow_push(shadow, SHADOW_CALL, link, sp);
	if (pc != old_pc)
		follow_return(shadow, pc, sp);
	return NULL;
}
