/*
 * Each call is watched as it saves its return address and its link, so a stale
 * copy of either on the stack counts for nothing. That tells a body and an
 * epilogue. To tell a prologue from code that needs no frame, we look ahead as
 * far as the next branch.
 */
#include "lib/judge/position.h"

#include "lib/base/pool.h"
#include "lib/judge/frame.h"
#include "lib/truth/truth.h"

#define LOOKAHEAD 64
#define PLACES 2048

_Static_assert(sizeof(struct position_frame) <= sizeof(struct shadow_note),
	       "the truth keeps one for each call");

/* An instruction, and what it and those that must follow it will do. */
struct place {
	uint64_t pc, code_version;
	struct frame_op op;
	/* Before any branch. */
	bool starts_frame;
	bool loads_return;
	/* These look past loops too, since a prologue may probe the stack. */
	bool lowers_sp;
	bool saves_return;
	bool links;
	int32_t link_offset;
};

struct position_tracker {
	struct truth *truth;
	uint64_t next_pc; /* where the last step led, unless it branched */
	struct position_frame arrived; /* the newest call, before that step */
	struct place places[PLACES];
};

struct position_tracker *position_open(struct truth *truth)
{
	struct position_tracker *tracker = pool_take_zeroed(sizeof(*tracker));

	tracker->truth = truth;
	return tracker;
}

static void look_ahead(struct place *place, const struct view *view,
		       uint64_t pc)
{
	bool branched = false;
	struct frame_op op;

	for (int i = 0; i < LOOKAHEAD && frame_decode(&op, view, pc); i++) {
		if (!i)
			place->op = op;
		place->starts_frame |= op.moves_sp && !branched;
		place->loads_return |= op.loads_return && !branched;
		place->lowers_sp |= op.lowers_sp;
		place->saves_return |= op.store.count &&
				       op.store.first == CPU_LINK &&
				       op.store.base == CPU_SP;
		if (op.links && !place->links) {
			place->links = true;
			place->link_offset = op.offset;
		}
		if (op.flow == FRAME_FORKS || op.flow == FRAME_LEAVES)
			break;
		branched |= op.flow == FRAME_LOOPS;
		pc += op.length;
	}
}

static const struct place *place_at(struct position_tracker *tracker,
				    uint64_t pc)
{
	const struct view *view = tracker->truth->view;
	struct place *place = &tracker->places[pc / 2 % PLACES];

	if (!pc || place->pc != pc ||
	    place->code_version != view->code_version) {
		/* Code that can be written to is read anew each time. */
		*place = (struct place){ .pc = view_is_constant(view, pc) ? pc :
									    0 };
		place->code_version = view->code_version;
		look_ahead(place, view, pc);
	}
	return place;
}

/* Notes what the instruction is about to save or reload. */
static void watch(struct position_frame *frame, const struct frame_op *op,
		  const struct fwalk_regs *regs, uint64_t return_address)
{
	uint64_t address = regs->reg[op->base] + (uint64_t)(int64_t)op->offset;
	const struct store *store = &op->store;

	if (op->loads_return && frame->return_slot &&
	    address == frame_slot(frame, frame->return_slot))
		frame->reloaded = true;
	address = regs->reg[store->base] + (uint64_t)(int64_t)store->offset;
	for (unsigned int i = 0; i < store->count; i++, address += 8) {
		unsigned int reg = (store->first + i * store->stride) %
				   CPU_GENERAL_REGISTERS;
		int64_t slot = (int64_t)(address - frame->entry_sp);

		if (slot >= CPU_SAVE_AREA || slot < INT32_MIN)
			return;
		if (reg == CPU_LINK && regs->reg[reg] == return_address &&
		    !frame->return_slot)
			frame->return_slot = (int32_t)slot;
		else if (slot < 0 && regs->reg[reg] == frame->link &&
			 frame_saves_link(frame, regs, reg, address))
			frame->link_slot = (int32_t)slot;
	}
}

static bool is_building(const struct position_frame *frame,
			const struct place *place,
			const struct fwalk_regs *regs)
{
	if (!frame->had_frame)
		return place->starts_frame;
	return place->lowers_sp ||
	       (place->saves_return && !frame->return_slot) ||
	       (place->links &&
		frame_would_link(frame, regs, place->link_offset));
}

static enum position classify(struct position_frame *frame,
			      const struct place *place,
			      const struct view *view, uint64_t return_address)
{
	const struct fwalk_regs *regs = view->regs;
	enum frame_state state = frame_state(frame, view, return_address);
	bool has_frame = regs->reg[CPU_SP] != frame->entry_sp;

	frame->had_frame |= has_frame;
	frame->was_linked |= state == FRAME_LINKED;
	/* A careful walker follows no link outside the stack that it knows. */
	frame->all_linked = state == FRAME_LINKED && frame->callers_linked &&
			    view_on_stack(view, regs->reg[CPU_SP]);
	if (frame->reloaded || (frame->had_frame && !has_frame))
		return POSITION_EPILOGUE;
	if (state == FRAME_LINKED)
		return frame->all_linked ? POSITION_BODY : POSITION_UNLINKED;
	if (state == FRAME_GROWING)
		return POSITION_PROLOGUE;
	if (frame->was_linked)
		return POSITION_EPILOGUE;
	if (is_building(frame, place, regs))
		return POSITION_PROLOGUE;
	return has_frame ? POSITION_UNLINKED : POSITION_FRAMELESS;
}

/* Starts on a new call, or on the function that a tail call has gone to. */
static void begin(struct position_frame *frame, struct shadow *shadow,
		  const struct fwalk_regs *regs)
{
	*frame = (struct position_frame){
		.entry_sp = shadow_frame(shadow, 0).sp,
		.link = frame_link(regs),
	};
	if (shadow_frame(shadow, 0).called) {
		const struct position_frame *caller = shadow_note(shadow, 1);

		frame->callers_linked = caller->all_linked;
	}
}

/* Where an instruction leads, or 0 if it branches. */
static uint64_t after(const struct place *place, uint64_t pc)
{
	return place->op.flow == FRAME_LEAVES ? 0 : pc + place->op.length;
}

static bool has_jumped(struct position_tracker *tracker)
{
	const struct truth *truth = tracker->truth;

	if (truth->resumed)
		tracker->next_pc = after(place_at(tracker, truth->lost_from),
					 truth->lost_from);
	return truth->view->regs->pc != tracker->next_pc;
}

enum position position_next(struct position_tracker *tracker)
{
	const struct view *view = tracker->truth->view;
	const struct fwalk_regs *regs = view->regs;
	const struct truth_chain *truth = &tracker->truth->chain;
	struct shadow *shadow = &tracker->truth->shadow;
	struct shadow_frame call = shadow_frame(shadow, 0);
	struct position_frame *frame = shadow_note(shadow, 0);
	bool jumped = has_jumped(tracker);
	const struct place *place = place_at(tracker, regs->pc);
	uint64_t return_address;
	enum position position;

	tracker->next_pc = after(place, regs->pc);
	/* A signal's trampoline has no frame of its own. */
	if (!tracker->truth->judged || call.signal)
		return POSITION_FRAMELESS;

	/* Millicode that is called before there is a frame builds the caller's. */
	if (call.millicode && truth->count > 2 &&
	    call.sp == shadow_frame(shadow, 1).sp &&
	    !shadow_frame(shadow, 1).signal) {
		watch(shadow_note(shadow, 1), &place->op, regs,
		      truth->entry[2]);
		return POSITION_PROLOGUE;
	}

	if (!frame->entry_sp || (jumped && frame->had_frame &&
				 regs->reg[CPU_SP] == frame->entry_sp))
		begin(frame, shadow, regs);
	/* Millicode that takes a frame down is jumped to, as to a function. */
	if (jumped && frame->return_slot && place->loads_return &&
	    landmarks_is_function(shadow->landmarks, regs->pc))
		frame->reloaded = true;
	tracker->arrived = *frame;
	return_address = truth->count > 1 ? truth->entry[1] :
					    regs->reg[CPU_LINK];
	position = classify(frame, place, view, return_address);
	watch(frame, &place->op, regs, return_address);

	/* The outermost function has only to mark the end of the chain. */
	if (truth->count == 1 && frame_ends_chain(view)) {
		frame->all_linked = true;
		return POSITION_FRAMELESS;
	}
	return position;
}

struct position_mark position_mark(const struct position_tracker *tracker)
{
	const struct position_frame *frame = &tracker->arrived;

	return (struct position_mark){ frame->return_slot, frame->link_slot,
				       frame->had_frame, frame->was_linked,
				       frame->reloaded };
}

void position_resume(struct position_tracker *tracker,
		     const struct position_mark *mark)
{
	struct position_frame *frame = shadow_note(&tracker->truth->shadow, 0);

	frame->return_slot = mark->return_slot;
	frame->link_slot = mark->link_slot;
	frame->had_frame = mark->had_frame;
	frame->was_linked = mark->was_linked;
	frame->reloaded = mark->reloaded;
	tracker->next_pc = tracker->truth->view->regs->pc;
}

void position_add_call(struct position_tracker *tracker)
{
	struct shadow *shadow = &tracker->truth->shadow;

	begin(shadow_note(shadow, 0), shadow, tracker->truth->view->regs);
}
