/*
 * The `exact` walker's general path. It tracks the carried registers, crosses
 * signal frames, and checks doubtful return addresses against the code.
 *
 * On s390x, each function that makes a call costs 160 bytes of stack. So all this
 * compiles into one function, which calls only leaves and the read callback.
 */
#ifndef FWALK_EXACT_WALK_H
#define FWALK_EXACT_WALK_H

#include "exact_extras.h"
#include "peek_inline.h"

/* No array that serves as a stack is smaller. */
#define LEAST_STACK 256

/*
 * A signal trampoline's caller is the interrupted code, with all its registers.
 * The last is read at once, so that a frame that is cut short is refused.
 */
static enum fwalk_stop enter_signal_frame(struct walk *walk, uint64_t saved)
{
	const struct fwalk_memory *memory = &walk->target->memory;
	struct frame *frame = &walk->frame;

	frame->interrupted = true;
	frame->regs = NULL;
	frame->signal = saved;
	frame->known = 0;
	if (!read_word(memory,
		       saved + pattern_saved_register(FWALK_REGISTERS - 1),
		       &frame->pc) ||
	    !read_word(memory, saved, &frame->pc) ||
	    !read_word(memory, saved + pattern_saved_register(ISA_SP),
		       &frame->sp))
		return FWALK_STOP_UNREADABLE;
	return frame->sp > saved || may_descend(walk, frame->sp) ?
		       GO_ON :
		       FWALK_STOP_BACKWARD;
}

/*
 * A return address follows a call. So does the entry of a function that comes
 * after one that ends in a call, and a new coroutine may have that entry in its
 * link register. If so, the frame that we have just left is not the callee's.
 * But if the callee makes tail calls, the next frame has the last word: it should
 * have a return address too, or else its own entry, which lies lower.
 */
static bool can_return_to(struct walk *walk, const struct rule *shape,
			  bool is_usual)
{
	uint64_t address = walk->frame.pc, left = walk->next[-1], callee;

	if (peek_call(&walk->target->memory, address, &callee) ==
	    PEEK_NO_CALL) {
		if (address < left && !is_usual)
			walk->doubt = NULL;
		return false;
	}
	if (!callee ||
	    (left >= callee && (callee >= address || left < address)))
		return true;
	if (shape->kind & RULE_BEFORE_ENTRY)
		walk->doubt = walk->next + 1;
	return !(shape->kind & RULE_ENDS_CALL);
}

static bool is_believable(struct walk *walk, const struct rule *shape,
			  const struct lookup *found)
{
	bool is_usual;

	if (!shape || shape->kind & RULE_BY_HAND)
		return false;
	is_usual = is_cacheable(shape->kind % RULE_NEAR_TRAMPOLINE);
	return !found->table->knows_code ||
	       (is_usual && walk->doubt != walk->next) ||
	       can_return_to(walk, shape, is_usual);
}

/* Just after `clone`, only the result tells a new thread from its parent. */
static bool is_new_thread(const struct walk *walk, const struct rule *shape)
{
	uint64_t result;

	return read_place(walk, STORED(shape->link), 0, &result) && !result;
}

static enum fwalk_stop follow(struct walk *walk, const struct rule *shape,
			      struct lookup *found)
{
	enum rule_kind kind = shape ? rule_kind(shape) : RULE_NONE;

	if (WALK_HAS_EXTRAS && kind == RULE_FRAME && shape->link &&
	    is_new_thread(walk, shape))
		return FWALK_STOP_END;
	if (kind >= RULE_FRAME)
		return leave(walk, shape, found);
	if (WALK_HAS_EXTRAS && kind == RULE_EXPRESSION)
		return fwalk_exact_recipe(walk, found);
	if (WALK_HAS_EXTRAS && kind == RULE_FORWARD)
		return fwalk_exact_forward(walk, shape, found);
	if (kind == RULE_END)
		return FWALK_STOP_END;
	if (kind == RULE_NONE)
		return FWALK_STOP_NO_RULE;
	if (WALK_HAS_EXTRAS && kind == RULE_UNDEFINED)
		return FWALK_STOP_UNSURE;
	if (kind != RULE_RESUME)
		return FWALK_STOP_UNSUPPORTED;
	return walk->frame.interrupted && read_place(walk, STORED(shape->ra), 0,
						     &walk->frame.pc) ?
		       GO_ON :
		       FWALK_STOP_BAD_ADDRESS;
}

/* Adds the frame's pc to the chain, and moves to its caller. */
static enum fwalk_stop step(struct walk *walk)
{
	const struct frame *frame = &walk->frame;
	bool follows_call = !frame->interrupted;
	struct lookup found;
	const struct rule *shape = fwalk_lookup(
		walk->target, follows_call ? call_before(frame->pc) : frame->pc,
		&found);
	struct fwalk_cache *cache = walk->target->cache;
	unsigned int saved = 0;

	if (WALK_HAS_EXTRAS && follows_call && shape &&
	    shape->kind & RULE_BY_HAND) {
		if (!(shape->kind & RULE_ENDS_CALL))
			shape = fwalk_lookup(walk->target, frame->pc, &found);
		follows_call = false;
	}
	if (cache && shape && follows_call && is_cacheable(shape->kind) &&
	    cache_line(cache, frame->pc)->address != frame->pc)
		cache_fill(cache_line(cache, frame->pc), frame->pc, shape,
			   found.offset);
	if (!shape || shape->kind & RULE_NEAR_TRAMPOLINE)
		saved = peek_trampoline(&walk->target->memory, frame->pc,
					!frame->interrupted);
	if (!saved && follows_call && !is_believable(walk, shape, &found))
		return FWALK_STOP_BAD_ADDRESS;
	if (walk->next == walk->end)
		return FWALK_STOP_FULL;
	*walk->next++ = frame->pc;
	return saved ? enter_signal_frame(walk, frame->sp + saved) :
		       follow(walk, shape, &found);
}

/*
 * Does step()'s work from the cache, for as long as the frames are plain, usual
 * and in the window. Of the carried registers it keeps only fp.
 */
static void run_cached(struct walk *walk)
{
	const struct fwalk_memory *memory = &walk->target->memory;
	struct fwalk_cache *cache = walk->target->cache;
	struct frame *frame = &walk->frame;
	uint64_t pc = frame->pc, *next = walk->next, *end = walk->end;
	uintptr_t bias = memory_bias(memory) + ISA_CFA_BIAS;
	uintptr_t cfa = frame->sp + bias, limit;

	if (frame->interrupted || !(frame->known & 1) || walk->doubt == next ||
	    !memory_in_window(memory, frame->sp))
		return;
	limit = cache_limit(memory, frame->sp);
	for (; next != end; next++) {
		const struct fwalk_cache_line *line = cache_line(cache, pc);

		if (unlikely(line->address != pc) && (++line)->address != pc)
			break;
		if (!cache_fits(cfa + (uintptr_t)line->frame, limit))
			break;
		*next = pc;
		cfa += (uintptr_t)line->frame;
		pc = memory_load(cfa + (uintptr_t)ISA_USUAL_RA_SLOT);
		if (line->fp)
			frame->value[0] =
				memory_load(cfa + (uintptr_t)line->fp);
	}
	if (next != walk->next)
		frame->known = 1;
	walk->next = next;
	frame->pc = pc;
	frame->sp = cfa - bias;
}

/* Did the frame that the walk has just left hold the lent stack? */
static void look_for_lender(struct walk *walk)
{
	uint64_t from = walk->left_sp;

	walk->left_sp = walk->frame.sp;
	if (memory_in_window(&walk->target->memory, from) &&
	    from + LEAST_STACK <= walk->lent_sp &&
	    walk->lent_sp < walk->frame.sp)
		walk->lent_sp = 0;
}

/*
 * To be quick, a walk passes over registers that few rules need: the usual path
 * over all of them, and run_cached() over all but fp. If a rule does need one,
 * the walk starts again without the first of these, and then without both.
 */
static inline enum fwalk_stop walk_general(const struct fwalk_target *target,
					   const struct fwalk_regs *regs,
					   struct fwalk_chain *chain,
					   uint64_t sp)
{
	bool use_cache = target->cache;
	struct walk walk;
	struct frame *frame = &walk.frame;
	enum fwalk_stop stop;

	walk.target = target;
	walk.end = chain->entry + chain->capacity;
	for (;;) {
		walk.next = chain->entry;
		walk.doubt = NULL;
		walk.low_sp = UINT64_MAX;
		if (WALK_HAS_EXTRAS)
			walk.lent_sp = 0;
		frame->signal = 0;
		frame->known = 0;
		if (sp) {
			walk.next += chain->count;
			frame->interrupted = false;
			frame->regs = NULL;
			frame->pc = *walk.next;
			frame->sp = sp;
		} else {
			frame->interrupted = true;
			frame->regs = regs;
			frame->pc = regs->pc;
			frame->sp = regs->reg[ISA_SP];
		}
		while ((stop = step(&walk)) == GO_ON) {
			if (WALK_HAS_EXTRAS && unlikely(walk.lent_sp != 0))
				look_for_lender(&walk);
			else if (use_cache)
				run_cached(&walk);
		}
		if (stop != FWALK_STOP_LOST_REGISTER || !use_cache)
			break;
		use_cache = sp;
		sp = 0;
	}
	if (WALK_HAS_EXTRAS && walk.lent_sp) {
		walk.next = walk.before_lent;
		stop = FWALK_STOP_BACKWARD;
	}
	if (walk.doubt == walk.next && stop != FWALK_STOP_END &&
	    stop != FWALK_STOP_FULL) {
		walk.next--;
		stop = FWALK_STOP_BAD_ADDRESS;
	}
	chain->count = (size_t)(walk.next - chain->entry);
	return stop;
}

#endif
