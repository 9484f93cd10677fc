/*
 * longjmp, an exception and a context switch all replace the link register, the
 * frame pointer and sp one at a time, and then jump. In between, the registers
 * belong to no one chain, and no walker could be right. We find those steps
 * without any mark, by watching what each activation does with the three, and
 * whether the words in which it saved them stay as they were.
 */
#include "lib/truth/frames.h"

#include "lib/truth/ahead.h"
#include "lib/truth/landing.h"
#include "registers.h"

/* An unwinder rewrites its own saved registers from a callee or two further in. */
#define WATCHED_CALLS 4

/* A prologue may store this far below sp, before it lowers sp. */
#define BELOW_SP 256

/* A frame that is built on another stack before sp goes there is no larger. */
#define CARRIED_FRAME 512

static bool is_activation(const struct shadow_call *call)
{
	return call->kind != SHADOW_SWITCH && call->kind != SHADOW_INTERRUPTED;
}

static uint64_t slot_address(const struct shadow_call *call, int32_t slot)
{
	return call->sp + (uint64_t)(int64_t)slot;
}

static bool holds(const struct shadow *shadow, uint64_t address, uint64_t value)
{
	return view_word(shadow->view, address, ~value) == value;
}

/* A word that cannot be read has not been seen to change. */
static bool still_holds(const struct shadow *shadow, uint64_t address,
			uint64_t value)
{
	return view_word(shadow->view, address, value) == value;
}

/* Moving a stack changes its saved frame pointers, so those do not count then. */
bool shadow_is_intact(const struct shadow *shadow, size_t i, uint64_t shift)
{
	const struct shadow_call *call = &shadow->call[i];
	const struct shadow_links *links = &call->links;
	uint64_t slot = slot_address(call, links->return_slot);

	if (!call->begun)
		return true;
	if (shift)
		return !links->return_slot ||
		       holds(shadow, slot + shift, shadow->address[i]);
	return (!links->return_slot ||
		still_holds(shadow, slot, shadow->address[i])) &&
	       (!links->frame_slot ||
		still_holds(shadow, slot_address(call, links->frame_slot),
			    links->entry_frame));
}

static bool in_a_register(const struct fwalk_regs *regs, uint64_t value)
{
	return any_register_holds(regs, UINT32_MAX, value);
}

/* The first store of each value in the frame is its save. Later ones are copies. */
static void note_saves(struct shadow *shadow, size_t i,
		       const struct store *store, const struct fwalk_regs *regs)
{
	struct shadow_call *call = &shadow->call[i];
	struct shadow_links *links = &call->links;
	uint64_t address =
		(store->base == CPU_SP ? shadow->sp : regs->reg[store->base]) +
		(uint64_t)(int64_t)store->offset;

	if (!call->begun || call->kind == SHADOW_BOTTOM ||
	    address + BELOW_SP < regs->reg[CPU_SP])
		return;
	for (unsigned int n = 0; n < store->count; n++, address += 8) {
		unsigned int reg = (store->first + n * store->stride) %
				   CPU_GENERAL_REGISTERS;
		int64_t slot = (int64_t)(address - call->sp);

		if (slot >= CPU_SAVE_AREA || slot < INT32_MIN)
			return;
		if (!links->return_slot && regs->reg[reg] == shadow->address[i])
			links->return_slot = (int32_t)slot;
		else if (!links->frame_slot && reg == CPU_FRAME &&
			 regs->reg[reg] == links->entry_frame)
			links->frame_slot = (int32_t)slot;
	}
}

static bool in_frame(const struct shadow_call *call, uint64_t sp,
		     uint64_t address)
{
	return address >= (call->links.home ?: sp) && address <= call->sp;
}

/* Whether the code ahead takes sp from a register that does not point into the frame. */
static bool will_replace_sp(const struct shadow *shadow, struct ahead ahead,
			    const struct fwalk_regs *regs)
{
	for (unsigned int i = 0; i < CPU_GENERAL_REGISTERS; i++)
		if (ahead.sp_sources >> i & 1 &&
		    !in_frame(shadow_newest(shadow), shadow->sp, regs->reg[i]))
			return true;
	return false;
}

/* Whether the return address has just been lost for good. */
static bool follow_link(struct shadow *shadow, const struct branch *branch,
			const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	const uint64_t *back = &shadow->address[shadow->top];
	uint64_t old = call->links.link, link = regs->reg[CPU_LINK];
	struct ahead ahead;

	call->links.link = link;
	/* A hook, which has another link register, restores its caller's. */
	call->linked_by_hand = branch->makes_link ||
			       call->kind == SHADOW_BOTTOM ||
			       (link != back[0] && link != back[1]);
	if (old != back[0] || call->kind == SHADOW_BOTTOM ||
	    call->links.return_slot || call->carried ||
	    in_a_register(regs, back[0]))
		return false;
	/* It may be kept outside the frame, as on a shadow call stack. */
	ahead = ahead_read(shadow->view, regs->pc);
	return ahead.ends_in != BRANCH_CALL &&
	       (!call->link_stored || !ahead.ends_in ||
		will_replace_sp(shadow, ahead, regs));
}

/* Whether a frame pointer that is needed has just been replaced, ahead of sp. */
static bool follow_frame(struct shadow *shadow, const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	uint64_t old = shadow->frame, entry = call->links.entry_frame;
	uint64_t now = regs->reg[CPU_FRAME];
	bool needed = old == entry ? !call->links.frame_slot &&
					     !in_a_register(regs, old) :
				     in_frame(call, shadow->sp, old);
	struct ahead ahead;

	call->anchored = now != entry && in_frame(call, shadow->sp, now);
	if (!needed || now == entry || call->anchored)
		return false;
	ahead = ahead_read(shadow->view, regs->pc);
	return ahead_jumps(ahead) && will_replace_sp(shadow, ahead, regs);
}

static bool range_holds(const struct shadow *shadow, uint64_t low,
			uint64_t high, uint64_t value)
{
	for (; low < high; low += 8)
		if (holds(shadow, low, value))
			return true;
	return false;
}

/* Whether sp has been put just below a frame that holds the return address. */
static bool has_frame_there(const struct shadow *shadow,
			    const struct branch *branch,
			    const struct fwalk_regs *regs)
{
	uint64_t sp = regs->reg[CPU_SP], top = regs->reg[branch->sp_source];

	return shadow_newest(shadow)->link_stored && !branch->loads_sp &&
	       top - sp <= CARRIED_FRAME &&
	       range_holds(shadow, sp, top, shadow->address[shadow->top]);
}

/*
 * Whether a load of sp is no epilogue's. A function that has been on another stack
 * may fetch its sp from anywhere, unless it has kept that in its frame there.
 */
static bool cuts_stack(const struct shadow *shadow, const struct branch *branch,
		       const struct fwalk_regs *regs)
{
	const struct shadow_call *call = shadow_newest(shadow);

	if (!branch->loads_sp || regs->reg[CPU_SP] != call->sp)
		return false;
	return !call->links.home ||
	       (call->carried &&
		regs->reg[branch->sp_source] - shadow->sp > CARRIED_FRAME &&
		range_holds(shadow, shadow->sp, shadow->sp + CARRIED_FRAME,
			    call->sp));
}

static void note_new_sp(struct shadow *shadow, const struct branch *branch,
			const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	uint64_t sp = regs->reg[CPU_SP];
	bool replaces = branch_replaces_sp(branch), links_back;
	struct ahead ahead = { BRANCH_NONE };

	if (replaces)
		ahead = ahead_read(shadow->view, regs->pc);
	links_back = sp != shadow->sp &&
		     any_register_holds(regs, ahead.pushed, shadow->sp);
	call->sp_replaced |=
		replaces &&
		(branch->loads_sp ||
		 !in_frame(call, shadow->sp, regs->reg[branch->sp_source]));
	call->sp_cut = replaces && cuts_stack(shadow, branch, regs);
	if (in_frame(call, shadow->sp, sp) && !links_back) {
		call->links.home = 0;
		call->carried = false;
		return;
	}
	call->links.home = call->links.home ?: shadow->sp;
	if (replaces)
		call->carried = links_back ||
				(call->carried ?
					 !ahead_jumps(ahead) :
					 has_frame_there(shadow, branch, regs));
}

/*
 * Whether the activation has just left its frame for good. One that goes on to
 * make a call only borrows the other stack, unless a coroutine waits there.
 */
static bool follow_sp(struct shadow *shadow, const struct branch *branch,
		      const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	uint64_t sp = regs->reg[CPU_SP], frame = regs->reg[CPU_FRAME];
	bool was_away = call->away;
	struct ahead ahead;

	if (branch->sets_sp)
		note_new_sp(shadow, branch, regs);
	call->away = call->links.home && !call->carried && !call->anchored &&
		     (frame == call->links.entry_frame ||
		      !in_frame(call, sp, frame));
	if (!call->away || (was_away && !branch->sets_sp))
		return false;
	ahead = ahead_read(shadow->view, regs->pc);
	if (ahead_jumps(ahead) && !ahead.sets_sp)
		return true;
	return landing_is_waiting(shadow, landing_find(shadow, regs->pc, sp));
}

static void follow_store(struct shadow *shadow, const struct branch *branch,
			 const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);

	note_saves(shadow, shadow->top, &branch->store, regs);
	if (call->millicode)
		note_saves(shadow, shadow->top + 1, &branch->store, regs);
	if (call->link_stored && !call->away)
		return;
	if (call->kind == SHADOW_BOTTOM ||
	    !any_register_holds(regs, branch_stored(branch),
				shadow->address[shadow->top]))
		return;
	call->link_stored = true;
	if (call->away && branch->store.base == CPU_SP) {
		call->carried = true;
		shadow_flag(shadow, shadow->top, false, call->overwritten);
	}
}

void frames_follow(struct shadow *shadow, const struct branch *branch,
		   uint64_t from, const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	bool lets_go = false;

	if (!call->begun)
		return;
	if (branch->store.count)
		follow_store(shadow, branch, regs);
	if (regs->reg[CPU_LINK] != call->links.link || branch->sets_link) {
		shadow->linked_at = from;
		lets_go = follow_link(shadow, branch, regs);
		if (!call->linked_by_hand && !call->away)
			shadow_flag(shadow, shadow->top, false,
				    call->overwritten);
	}
	if (regs->reg[CPU_FRAME] != shadow->frame)
		lets_go |= follow_frame(shadow, regs);
	if (branch->sets_sp || call->links.home)
		lets_go |= follow_sp(shadow, branch, regs);
	if (lets_go)
		shadow_flag(shadow, shadow->top, true, call->overwritten);
}

/* Whether the newest activation's return slot holds the address of an older call. */
static bool is_spliced(const struct shadow *shadow)
{
	const struct shadow_call *call = shadow_newest(shadow);
	uint64_t saved = view_word(
		shadow->view, slot_address(call, call->links.return_slot), 0);

	for (size_t i = shadow->top + 1; i < shadow->capacity; i++)
		if (shadow->address[i] == saved &&
		    saved != shadow->address[shadow->top])
			return true;
	return false;
}

/*
 * A word that the newest activation saved has been changed. An unwinder does so
 * to land in an older frame. Anything else, such as a tracer's hook, may last
 * long, so the truth stays the calls that were made.
 */
static void accept_overwrite(struct shadow *shadow,
			     const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	struct shadow_links *links = &call->links;
	/* An epilogue has given up what lies below sp. */
	bool live =
		slot_address(call, links->return_slot ?: links->frame_slot) >=
		regs->reg[CPU_SP];
	bool spliced = live && links->return_slot && is_spliced(shadow);

	shadow_flag(
		shadow, shadow->top,
		call->switching || spliced ||
			(live &&
			 !in_a_register(regs, shadow->address[shadow->top]) &&
			 ahead_jumps(ahead_read(shadow->view, regs->pc))),
		false);
	if (!spliced)
		links->return_slot = links->frame_slot = 0;
}

static void watch_caller(struct shadow *shadow, size_t i)
{
	struct shadow_call *call = &shadow->call[i];

	if (!call->begun || call->overwritten != shadow_is_intact(shadow, i, 0))
		return;
	/* A hook has saved its caller's registers for itself, unlike millicode. */
	if (call[-1].millicode && !call->overwritten)
		call->links.return_slot = call->links.frame_slot = 0;
	else
		shadow_flag(shadow, i, call->switching, !call->overwritten);
}

/* The activation starts, or runs on after a callee. */
static void enter(struct shadow_call *call, const struct fwalk_regs *regs)
{
	struct shadow_links *links = &call->links;
	uint64_t sp = links->home ?: regs->reg[CPU_SP];

	if (!call->begun)
		links->entry_frame = regs->reg[CPU_FRAME];
	/* A hook has saved these in a frame of its own, which is gone. */
	if (slot_address(call, links->return_slot) < sp)
		links->return_slot = 0;
	if (slot_address(call, links->frame_slot) < sp)
		links->frame_slot = 0;
	call->begun = true;
	call->linked_by_hand &= links->link == regs->reg[CPU_LINK];
	links->link = regs->reg[CPU_LINK];
}

void frames_arrive(struct shadow *shadow, const struct fwalk_regs *regs)
{
	struct shadow_call *newest = shadow_newest(shadow);

	shadow->frame = regs->reg[CPU_FRAME];
	if (!is_activation(newest))
		return;
	if (newest->serial != shadow->watched)
		enter(newest, regs);
	shadow->watched = newest->serial;

	if (!shadow_is_intact(shadow, shadow->top, 0))
		accept_overwrite(shadow, regs);
	else if (newest->overwritten)
		shadow_flag(shadow, shadow->top, newest->switching, false);
	for (size_t i = shadow->top + 1;
	     i < shadow->top + WATCHED_CALLS &&
	     shadow->call[i - 1].kind == SHADOW_CALL;
	     i++)
		watch_caller(shadow, i);
}
