#include "lib/truth/mark.h"

#include "lib/truth/shadow_stacks.h"
#include "registers.h"

/* A call's bit-fields share one word. */
union call_words {
	struct shadow_call call;
	struct {
		uint64_t sp, flags;
	};
};

_Static_assert(offsetof(struct shadow_call, links) == 2 * sizeof(uint64_t) &&
		       sizeof(struct shadow_links) == 4 * sizeof(uint64_t),
	       "a mark must have all of a call's state");

bool truth_mark(const struct truth *truth, struct truth_mark *mark)
{
	union call_words words = { *shadow_newest(&truth->shadow) };
	struct shadow_call *call = &words.call;

	if (!truth->judged || truth->lost || !call->begun || call->millicode ||
	    call->links.home || call->overwritten)
		return false;
	call->serial = 0;
	call->has_note = false;
	*mark = (struct truth_mark){ words.flags, call->links.return_slot,
				     call->links.frame_slot };
	return true;
}

void truth_resume(struct truth *truth, const struct truth_mark *mark,
		  uint64_t linked_at)
{
	const struct fwalk_regs *regs = truth->view->regs;
	struct shadow *shadow = &truth->shadow;
	struct shadow_call *call = shadow_newest(shadow);
	union call_words words = { *call };

	words.flags = mark->flags;
	words.call.serial = call->serial;
	words.call.has_note = call->has_note;
	*call = words.call;
	call->links.return_slot = mark->return_slot;
	call->links.frame_slot = mark->frame_slot;
	call->links.link = regs->reg[CPU_LINK];

	shadow->sp = regs->reg[CPU_SP];
	shadow->frame = regs->reg[CPU_FRAME];
	shadow->linked_at = linked_at;
	shadow->watched = call->serial;
	truth->resumed = false;
	truth->chain = shadow_truth(shadow, regs->pc);
}

void truth_add_call(struct truth *truth, uint64_t back)
{
	struct shadow *shadow = &truth->shadow;

	shadow_push(shadow, SHADOW_CALL, back, shadow->sp);
	shadow_newest(shadow)->links.entry_frame = shadow->frame;
}

struct truth_place truth_place(const struct truth *truth)
{
	const struct shadow *shadow = &truth->shadow;
	const struct shadow_call *call = shadow_newest(shadow);

	return (struct truth_place){ shadow->top, call->serial, call->sp,
				     shadow->address[shadow->top],
				     truth->next.pc +
					     truth->next.branch.length };
}

enum truth_move truth_move_from(const struct truth *truth,
				const struct truth_place *place)
{
	const struct shadow *shadow = &truth->shadow;
	const struct shadow_call *call = shadow_newest(shadow);

	if (call->serial == place->serial)
		return TRUTH_STAYED;
	if (shadow->top + 1 == place->top && call->kind == SHADOW_CALL &&
	    call[1].serial == place->serial && call->sp == shadow->sp &&
	    shadow->address[shadow->top] == place->next)
		return TRUTH_CALLED;
	if (shadow->top == place->top + 1 && truth->next.pc == place->back &&
	    shadow->sp == place->sp)
		return TRUTH_RETURNED;
	return TRUTH_OTHER;
}
