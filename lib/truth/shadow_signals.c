/* What signals do to the shadow stack. */
#include "lib/truth/landing.h"
#include "sigframe.h"

#define LONGEST_INSTRUCTION 6

/* A handler that makes a call pushes no more than this. A stack is further off. */
#define MOST_PUSHED 4096

const char *shadow_enter_handler(struct shadow *shadow,
				 const struct signal_event *event)
{
	if (shadow_push(shadow, SHADOW_INTERRUPTED, event->pc, shadow->sp))
		return shadow_full;
	shadow->sp = event->frame;
	if (shadow_push(shadow, SHADOW_HANDLER, event->trampoline,
			event->frame))
		return shadow_full;
	shadow->call[shadow->top].plain_frame = event->is_plain;
	return NULL;
}

uint64_t shadow_saved_pc(struct shadow *shadow)
{
	if (!shadow->handlers)
		return 0;
	for (size_t i = shadow->top; !shadow->handler; i++) {
		if (shadow->call[i].kind == SHADOW_HANDLER)
			shadow->handler = i;
	}
	return shadow->call[shadow->handler].sp +
	       SIGFRAME_PC(shadow->call[shadow->handler].plain_frame);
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
	call->overwritten = saved->pc - old->pc > LONGEST_INSTRUCTION ||
			    saved->sp != old->sp || saved->link != old->link ||
			    saved->frame != old->frame;
	shadow->address[i] = call->overwritten ? old->pc : saved->pc;
	shadow_count(shadow, i, 1);
}

/*
 * The return address of a call that the handler has made the interrupted code
 * make, or 0. It has pointed the link register back, or pushed the old pc.
 */
static uint64_t injected_call(const struct shadow *shadow,
			      const struct shadow_context *old,
			      const struct shadow_context *new)
{
	const struct landmarks *landmarks = shadow->landmarks;
	bool relinked = new->link != old->link;
	bool is_near = old->sp - new->sp <= MOST_PUSHED;

	if (new->pc == old->pc)
		return 0;
	if (relinked && new->link - old->pc <= LONGEST_INSTRUCTION)
		return new->link;
	if (relinked && is_near && landmarks_is_function(landmarks, new->pc) &&
	    landmarks_together(landmarks, old->pc, new->link))
		return new->link;
	if (is_near)
		for (uint64_t at = new->sp; at < old->sp; at += 8)
			if (view_word(shadow->view, at, 0) == old->pc)
				return old->pc;
	return 0;
}

/*
 * A handler may edit the registers that it returns to: to skip an instruction,
 * to return from a call through a bad pointer, to make the interrupted function
 * call another, or to run another coroutine.
 */
const char *shadow_leave_handler(struct shadow *shadow, uint64_t pc,
				 uint64_t sp, uint64_t link)
{
	const struct shadow_context new = { .pc = pc, .sp = sp, .link = link };
	struct shadow_context old;
	size_t i = shadow->top;
	uint64_t back;

	while (i < shadow->capacity &&
	       shadow->call[i].kind != SHADOW_INTERRUPTED)
		i++;
	shadow->sp = sp;
	if (i == shadow->capacity)
		return shadow_lose_track(
			shadow, sp,
			"rt_sigreturn was called outside any signal handler");
	old = (struct shadow_context){ shadow->address[i], shadow->call[i].sp,
				       shadow->call[i].delivered.link, 0 };
	shadow_drop(shadow, i);
	if (pc == old.pc && sp == old.sp)
		return NULL;
	if (landing_find(shadow, pc, sp).fit != FIT_RETURN) {
		back = injected_call(shadow, &old, &new);
		if (back)
			return shadow_push(shadow, SHADOW_CALL, back, sp);
		if (sp == old.sp)
			return NULL;
	}
	shadow_push(shadow, SHADOW_SWITCH, old.pc, old.sp);
	return landing_go(shadow, pc, sp, link);
}
