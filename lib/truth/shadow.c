/* What each instruction does to the shadow stack. */
#include "lib/truth/shadow.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/truth/ahead.h"
#include "lib/truth/frames.h"
#include "lib/truth/move.h"
#include "registers.h"

const char shadow_full[] = "the calls are nested deeper than the limit";
const char shadow_undecoded[] =
	"an instruction that it cannot decode has branched";

void shadow_init(struct shadow *shadow, const struct view *view,
		 struct landmarks *landmarks, size_t capacity)
{
	memset(shadow, 0, sizeof(*shadow));
	shadow->view = view;
	shadow->landmarks = landmarks;
	shadow->address = pool_take((capacity + 1) * sizeof(*shadow->address));
	shadow->call = pool_take((capacity + 1) * sizeof(*shadow->call));
	shadow->note = pool_take((capacity + 1) * sizeof(*shadow->note));
	shadow->capacity = capacity;
	shadow->sp = view->regs->reg[CPU_SP];
	shadow_start_stack(shadow, shadow->sp);
}

static bool loads_other_sp(const struct branch *branch)
{
	return branch->loads_sp && branch_replaces_sp(branch);
}

/*
 * A real callee would not fetch its caller's link, or take its frame away, unless
 * it loads another sp as longjmp does.
 */
static bool was_no_call(const struct shadow *shadow, const struct move *move)
{
	const struct shadow_call *call = shadow_newest(shadow);
	const uint64_t *back = &shadow->address[shadow->top];
	/* In a mutual recursion, a call writes that link too. */
	bool fetches = move->branch->kind != BRANCH_CALL &&
		       move->link != call->links.link;

	return call->doubtful && move->link != back[0] && !call->away &&
	       !loads_other_sp(move->branch) &&
	       (move->sp > call->sp ||
		(fetches && move->link && move->link == back[1]));
}

static const char *follow_plainly(struct shadow *shadow,
				  const struct move *move)
{
	const struct shadow_call *call;

	while (was_no_call(shadow, move))
		shadow_drop(shadow, shadow->top);

	call = shadow_newest(shadow);
	if (move->branch->kind == BRANCH_NONE) {
		frames_follow(shadow, move->branch, move->from, move->regs);
		return NULL;
	}
	if (move->branch->kind != BRANCH_CALL)
		return move_follow_jump(shadow, move);
	move_end_switching(shadow);
	return call->away || (call->kind == SHADOW_CALL &&
			      move->sp > call->sp) ?
		       move_follow_call_away(shadow, move) :
		       move_follow_call(shadow, move);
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
	bool is_indirect = kind == BRANCH_JUMP || kind == BRANCH_RETURN;

	if ((move->sp != shadow->sp && !move->branch->adjusts_sp) ||
	    loads_other_sp(move->branch))
		range->sp_replaced = true;
	if (stays && kind != BRANCH_CALL &&
	    (range->sp_replaced || !is_indirect))
		return NULL;

	if (!range->sp_replaced &&
	    (stays || !is_indirect ||
	     landmarks_is_function(landmarks, move->pc))) {
		shadow_drop(shadow, shadow->top);
		return follow_plainly(shadow, move);
	}
	if (kind != BRANCH_CALL ||
	    landing_find(shadow, move->pc, move->sp).fit == FIT_RETURN)
		return landing_go(shadow, move->pc, move->sp, move->link);
	return landing_go(shadow, move->from, move->sp, 0) ?:
		       move_follow_call(shadow, move);
}

const char *shadow_follow(struct shadow *shadow, const struct branch *branch,
			  uint64_t from, const struct fwalk_regs *regs)
{
	struct move move = { branch,
			     regs,
			     from,
			     from + branch->length,
			     regs->pc,
			     regs->reg[CPU_SP],
			     regs->reg[CPU_LINK] };
	const char *lost;

	/* s390x's long moves may be interrupted, and then run again. */
	if (branch->kind == BRANCH_NONE && move.pc != move.next &&
	    move.pc != from)
		return shadow_undecoded;
	lost = shadow_newest(shadow)->kind == SHADOW_SWITCH ?
		       follow_switch(shadow, &move) :
		       follow_plainly(shadow, &move);
	shadow->sp = move.sp;
	if (lost != shadow_full &&
	    landmarks_in_switch(shadow->landmarks, move.pc) &&
	    shadow_newest(shadow)->kind != SHADOW_SWITCH) {
		move_end_switching(shadow);
		return shadow_push(shadow, SHADOW_SWITCH, move.pc, move.sp) ?:
			       lost;
	}
	return lost;
}
