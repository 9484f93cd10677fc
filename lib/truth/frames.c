/*
 * longjmp, an exception and a context switch all replace the link register, the
 * frame pointer and sp one at a time, and then jump. In between, the registers
 * belong to no one chain, and no walker could be right. We find those steps
 * without any mark, by watching what each activation does with the three, and
 * whether the words in which it saved them stay as they were.
 */
#include "lib/truth/frames.h"

#include "lib/truth/landing.h"
#include "registers.h"

/* How far straight-line code is read, in instructions. */
#define LOOKAHEAD 96

/* An unwinder rewrites its own saved registers from a callee or two further in. */
#define WATCHED_CALLS 4

/* A prologue may store this far below sp, before it lowers sp. */
#define BELOW_SP 256

/* What the code does from here to its next call or unconditional jump. */
struct ahead {
	enum branch_kind ends_in; /* BRANCH_NONE if that is too far */
	bool sets_sp;
	bool replaces_sp; /* it does so, and not from the frame that it is in */
};

static bool replaces_sp(const struct branch *branch)
{
	return branch->sets_sp && branch->sp_source != CPU_SP &&
	       branch->sp_source != CPU_FRAME;
}

static struct ahead look_ahead(const struct shadow *shadow, uint64_t pc)
{
	struct ahead ahead = { BRANCH_NONE };
	struct branch branch;

	for (int i = 0; i < LOOKAHEAD && !ahead.ends_in &&
			branch_decode(&branch, shadow->view, pc);
	     i++, pc += branch.length) {
		ahead.sets_sp |= branch.sets_sp;
		ahead.replaces_sp |= replaces_sp(&branch);
		if (!branch.conditional)
			ahead.ends_in = branch.kind;
	}
	return ahead;
}

static bool jumps(struct ahead ahead)
{
	return ahead.ends_in == BRANCH_JUMP || ahead.ends_in == BRANCH_RETURN;
}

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

/* Moving a stack changes its saved frame pointers, so those do not count then. */
bool shadow_is_intact(const struct shadow *shadow, size_t i, uint64_t shift)
{
	const struct shadow_call *call = &shadow->call[i];
	const struct shadow_links *links = &call->links;

	return !call->begun ||
	       ((!links->return_slot ||
		 holds(shadow, slot_address(call, links->return_slot) + shift,
		       shadow->address[i])) &&
		(!links->frame_slot || shift ||
		 holds(shadow, slot_address(call, links->frame_slot),
		       links->entry_frame)));
}

static bool in_a_register(const struct fwalk_regs *regs, uint64_t value)
{
	for (size_t i = 0; i < FWALK_REGISTERS; i++)
		if (regs->reg[i] == value)
			return true;
	return false;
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

/* Whether the return address has just been lost for good. */
static bool follow_link(struct shadow *shadow, const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	uint64_t back = shadow->address[shadow->top], old = call->links.link;

	call->links.link = regs->reg[CPU_LINK];
	call->linked_by_hand = call->links.link != back;
	/* It may be kept where we do not see it, as on a shadow call stack. */
	return old == back && call->kind != SHADOW_BOTTOM &&
	       !call->links.return_slot && !in_a_register(regs, back) &&
	       look_ahead(shadow, regs->pc).ends_in != BRANCH_CALL;
}

static bool in_frame(const struct shadow_call *call, uint64_t sp,
		     uint64_t address)
{
	return address >= (call->links.home ?: sp) && address <= call->sp;
}

/* Whether a frame pointer that is needed has just been replaced, ahead of sp. */
static bool follow_frame(const struct shadow *shadow,
			 const struct fwalk_regs *regs)
{
	const struct shadow_call *call = shadow_newest(shadow);
	uint64_t old = shadow->frame, entry = call->links.entry_frame;
	uint64_t now = regs->reg[CPU_FRAME];
	bool needed = old == entry ? !call->links.frame_slot &&
					     !in_a_register(regs, old) :
				     in_frame(call, shadow->sp, old);
	struct ahead ahead;

	if (!needed || now == entry || in_frame(call, shadow->sp, now))
		return false;
	ahead = look_ahead(shadow, regs->pc);
	return ahead.replaces_sp && jumps(ahead);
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
	struct landing waiting;
	struct ahead ahead;

	call->sp_replaced |= replaces_sp(branch);
	if (branch->sets_sp)
		call->links.home = in_frame(call, shadow->sp, sp) ? 0 :
				   call->links.home		  ?:
								    shadow->sp;
	call->away = call->links.home && (frame == call->links.entry_frame ||
					  !in_frame(call, sp, frame));
	if (!call->away || (was_away && !branch->sets_sp))
		return false;
	ahead = look_ahead(shadow, regs->pc);
	if (jumps(ahead) && !ahead.sets_sp)
		return true;
	waiting = landing_find(shadow, regs->pc, sp);
	return waiting.fit >= FIT_FRAME && waiting.first != shadow->top;
}

void frames_follow(struct shadow *shadow, const struct branch *branch,
		   uint64_t from, const struct fwalk_regs *regs)
{
	struct shadow_call *call = shadow_newest(shadow);
	bool lets_go = false;

	if (!call->begun)
		return;
	if (branch->store.count) {
		note_saves(shadow, shadow->top, &branch->store, regs);
		if (call->millicode)
			note_saves(shadow, shadow->top + 1, &branch->store,
				   regs);
	}
	if (regs->reg[CPU_LINK] != call->links.link) {
		shadow->linked_at = from;
		lets_go = follow_link(shadow, regs);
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

	shadow_flag(shadow, shadow->top,
		    call->switching || spliced ||
			    (live && jumps(look_ahead(shadow, regs->pc))),
		    false);
	if (!spliced)
		links->return_slot = links->frame_slot = 0;
}

/* The activation starts, or runs on after a callee. */
static void enter(struct shadow_call *call, const struct fwalk_regs *regs)
{
	if (!call->begun)
		call->links.entry_frame = regs->reg[CPU_FRAME];
	call->begun = true;
	call->linked_by_hand &= call->links.link == regs->reg[CPU_LINK];
	call->links.link = regs->reg[CPU_LINK];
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
		if (shadow->call[i].begun &&
		    shadow->call[i].overwritten ==
			    shadow_is_intact(shadow, i, 0))
			shadow_flag(shadow, i, shadow->call[i].switching,
				    !shadow->call[i].overwritten);
}
