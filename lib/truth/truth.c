#include "lib/truth/truth.h"

#include "lib/base/pool.h"
#include "registers.h"
#include "sigframe.h"

/* Gives the chain at the view's step, and decodes the instruction there. */
static bool arrive(struct truth *truth)
{
	uint64_t pc = truth->view->regs->pc;
	struct truth_decoded *known = &truth->decoded[pc / 2 % TRUTH_DECODED];

	truth->judged = shadow_has_truth(&truth->shadow, pc);
	truth->chain = shadow_truth(&truth->shadow, pc);
	if (pc && known->pc == pc) {
		truth->next = *known;
		return true;
	}
	truth->next.pc = pc;
	if (!branch_decode(&truth->next.branch, truth->view))
		return false;
	if (!truth->next.branch.varies && view_is_constant(truth->view, pc))
		*known = truth->next;
	return true;
}

struct truth *truth_open(const struct view *view, size_t max_calls)
{
	struct truth *truth = pool_take_zeroed(sizeof(*truth));

	truth->view = view;
	shadow_init(&truth->shadow, landmarks_of(view->modules), max_calls + 1,
		    view->regs->reg[CPU_SP]);
	arrive(truth);
	return truth;
}

static const char *follow_event(struct shadow *shadow,
				const struct signal_event *event)
{
	if (event->kind == SIGNAL_RETURNED)
		return shadow_leave_handler(shadow, event->pc, event->sp,
					    event->link);
	return shadow_enter_handler(shadow, event->pc, event->trampoline,
				    event->frame);
}

/* Tells the shadow stack of the last instruction, then of any signals. */
static const char *follow(struct truth *truth,
			  const struct signal_event *events, size_t count)
{
	const struct fwalk_regs *regs = truth->view->regs;
	const struct truth_decoded *last = &truth->next;
	struct shadow *shadow = &truth->shadow;
	const char *lost = NULL;

	if (!count)
		return shadow_follow(shadow, &last->branch, last->pc, regs->pc,
				     regs->reg[CPU_SP]);
	if (events[0].kind == SIGNAL_DELIVERED)
		lost = shadow_follow(shadow, &last->branch, last->pc,
				     events[0].pc, events[0].sp);
	for (size_t i = 0; i < count && !lost; i++)
		lost = follow_event(shadow, &events[i]);
	return lost;
}

static void watch_signal_frame(struct truth *truth)
{
	uint64_t frame = shadow_signal_frame(&truth->shadow);
	const struct view *view = truth->view;
	struct shadow_context saved;

	if (!frame)
		return;
	saved.pc = view_word(view, frame + SIGFRAME_PC, 0);
	saved.sp = view_word(view, frame + SIGFRAME_REG(CPU_SP), 0);
	saved.link = view_word(view, frame + SIGFRAME_REG(CPU_LINK), 0);
	saved.frame = view_word(view, frame + SIGFRAME_REG(CPU_FRAME), 0);
	shadow_watch_context(&truth->shadow, &saved);
}

bool truth_follow(struct truth *truth, const struct signal_event *events,
		  size_t count)
{
	if (!truth->lost) {
		truth->lost = follow(truth, events, count);
		truth->lost_from = truth->next.pc;
		watch_signal_frame(truth);
	}
	return arrive(truth);
}
