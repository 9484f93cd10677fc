#include "lib/truth/truth.h"

#include "lib/base/pool.h"
#include "lib/truth/frames.h"
#include "lib/truth/shadow_stacks.h"
#include "registers.h"
#include "sigframe.h"

/* Gives the chain at the view's step, and decodes the instruction there. */
static bool arrive(struct truth *truth)
{
	uint64_t pc = truth->view->regs->pc;
	struct truth_decoded *known = &truth->decoded[pc / 2 % TRUTH_DECODED];

	frames_arrive(&truth->shadow, truth->view->regs);
	truth->judged = shadow_has_truth(&truth->shadow, pc);
	truth->chain = shadow_truth(&truth->shadow, pc);
	if (pc && known->pc == pc &&
	    known->code_version == truth->view->code_version) {
		truth->next = *known;
		return true;
	}
	truth->next.pc = pc;
	truth->next.code_version = truth->view->code_version;
	if (!branch_decode(&truth->next.branch, truth->view, pc))
		return false;
	if (!truth->next.branch.varies && view_is_constant(truth->view, pc))
		*known = truth->next;
	return true;
}

struct truth *truth_open(const struct view *view, size_t max_calls)
{
	struct truth *truth = pool_take_zeroed(sizeof(*truth));

	truth->view = view;
	shadow_init(&truth->shadow, view, landmarks_of(view->modules),
		    max_calls + 1);
	arrive(truth);
	return truth;
}

static const char *follow_event(struct shadow *shadow,
				const struct signal_event *event)
{
	if (event->kind == SIGNAL_RETURNED)
		return shadow_leave_handler(shadow, event->pc, event->sp,
					    event->link);
	return shadow_enter_handler(shadow, event);
}

/* The last instruction's results are no longer in the registers, but in a signal frame. */
static const char *follow_interrupted(struct truth *truth,
				      const struct signal_event *event)
{
	uint64_t saved_pc = event->frame + SIGFRAME_PC(event->is_plain);
	struct fwalk_regs regs = *truth->view->regs;
	const char *lost;

	for (int i = 0; i < CPU_GENERAL_REGISTERS; i++)
		regs.reg[i] = view_word(
			truth->view, saved_pc + (uint64_t)SIGFRAME_REG(i), 0);
	regs.pc = event->pc;
	lost = shadow_follow(&truth->shadow, &truth->next.branch,
			     truth->next.pc, &regs);
	frames_arrive(&truth->shadow, &regs);
	return lost;
}

/* Tells the shadow stack of the last instruction, then of any signals. */
static void follow(struct truth *truth, const struct signal_event *events,
		   size_t count)
{
	if (!count)
		truth->lost = shadow_follow(&truth->shadow, &truth->next.branch,
					    truth->next.pc, truth->view->regs);
	else if (events[0].kind == SIGNAL_DELIVERED)
		truth->lost = follow_interrupted(truth, events);
	for (size_t i = 0; i < count && !truth_has_failed(truth); i++)
		truth->lost = follow_event(&truth->shadow, &events[i]) ?:
				      truth->lost;
}

static void watch_signal_frame(struct truth *truth)
{
	uint64_t at = shadow_saved_pc(&truth->shadow);
	const struct view *view = truth->view;
	struct shadow_context saved;

	if (!at)
		return;
	saved.pc = view_word(view, at, 0);
	saved.sp = view_word(view, at + SIGFRAME_REG(CPU_SP), 0);
	saved.link = view_word(view, at + SIGFRAME_REG(CPU_LINK), 0);
	saved.frame = view_word(view, at + SIGFRAME_REG(CPU_FRAME), 0);
	shadow_watch_context(&truth->shadow, &saved);
}

void truth_look(struct truth *truth)
{
	watch_signal_frame(truth);
	arrive(truth);
}

bool truth_follow(struct truth *truth, const struct signal_event *events,
		  size_t count)
{
	struct landmarks *landmarks = truth->shadow.landmarks;

	if (landmarks->module_version != truth->view->module_version)
		landmarks_update(landmarks, truth->view);
	truth->resumed = false;
	if (!truth_has_failed(truth)) {
		truth->lost = NULL;
		follow(truth, events, count);
		truth->lost_from = truth->next.pc;
		watch_signal_frame(truth);
	}
	return arrive(truth);
}

/* A new thread's last instruction is taken to be an empty one, where it starts. */
static void start_thread(struct truth *truth, const struct signal_event *first)
{
	const struct fwalk_regs *regs = truth->view->regs;

	truth->next =
		(struct truth_decoded){ .pc = first ? first->pc : regs->pc };
	truth->shadow.sp = first ? first->sp : regs->reg[CPU_SP];
	shadow_start_stack(&truth->shadow, truth->shadow.sp);
}

bool truth_switch(struct truth *truth, struct truth_thread *left,
		  const struct truth_thread *entered,
		  const struct signal_event *events, size_t count)
{
	struct shadow *shadow = &truth->shadow;
	bool fetched;

	if (left)
		left->last = truth->next;
	truth->next = entered->last;
	if (!shadow_leave_thread(shadow, left ? &left->shadow : NULL) ||
	    (entered->shadow.serial &&
	     !shadow_enter_thread(shadow, &entered->shadow))) {
		truth->lost = shadow_full;
		return true;
	}
	if (!entered->shadow.serial)
		start_thread(truth, count ? events : NULL);
	fetched = truth_follow(truth, events, count);
	truth->resumed = true;
	return fetched;
}
