/* The state of a general walk, and following one rule from a frame to its caller. */
#ifndef FWALK_EXACT_RULE_H
#define FWALK_EXACT_RULE_H

#include "exact.h"
#include "patterns.h"

/*
 * The general walk is compiled twice: small in exact_general.c, and with every
 * kind of rule in exact_extras.c. That one defines this first, as 1.
 */
#ifndef WALK_HAS_EXTRAS
#define WALK_HAS_EXTRAS 0
#endif

/* How many carried registers it has room for. */
#define WALK_CARRIED (WALK_HAS_EXTRAS ? CARRIED : 7)

/* What is known of the frame that the walk has reached. */
struct frame {
	uint64_t pc;
	uint64_t sp;
	bool interrupted; /* pc is no return address */
	/* Its registers are in the sample, or else in a signal frame, */
	const struct fwalk_regs *regs;
	uint64_t signal;
	/* or else they are those that the callee's table carries. */
	const uint8_t *carried;
	uint64_t value[WALK_CARRIED];
	unsigned int known; /* a bit for each of those */
};

struct walk {
	const struct fwalk_target *target;
	struct frame frame;
	uint64_t *next; /* the part of the chain that is still free */
	uint64_t *end;
	/* Just after an entry that is dropped if it leads nowhere, or NULL. */
	uint64_t *doubt;
	uint64_t low_sp; /* where the walk last went to a lower address */
	/* An sp that an older frame has yet to be seen to hold, or 0; and `next` then. */
	uint64_t lent_sp;
	uint64_t *before_lent;
	uint64_t left_sp; /* until then, the sp of the frame before this one */
};

/*
 * Callers lie higher, unless the walk goes from one stack to another. We know
 * the bounds of only one, but no walk comes down to the same place twice.
 */
static inline bool may_descend(struct walk *walk, uint64_t sp)
{
	bool is_new = sp != walk->low_sp;

	walk->low_sp = sp;
	return is_new;
}

/* As fwalk_read(), but it needs no frame of its own. It may spoil `word`. */
static RARELY bool read_word(const struct fwalk_memory *memory,
			     uint64_t address, uint64_t *word)
{
	if (address % 8 == 0 && memory_in_window(memory, address)) {
		*word = memory_load(address + memory_bias(memory));
		return true;
	}
	if (MEMORY_IS_NATIVE)
		return peek(memory, address, word, sizeof(*word));
	return memory_read(memory, address, word);
}

/* `origin` is the address that a place in memory is counted from. */
static RARELY bool read_place(const struct walk *walk, int16_t place,
			      uint64_t origin, uint64_t *value)
{
	const struct frame *frame = &walk->frame;
	unsigned int reg = place_register(place);

	if (place_kind(place) == PLACE_LOST)
		return false;
	if (place_kind(place) != PLACE_REGISTER)
		return read_word(&walk->target->memory,
				 origin + (uint64_t)place_offset(place), value);
	if (frame->signal)
		return read_word(&walk->target->memory,
				 frame->signal + pattern_saved_register(reg),
				 value);
	if (frame->regs || reg == ISA_SP) {
		*value = frame->regs ? frame->regs->reg[reg] : frame->sp;
		return true;
	}
	for (unsigned int i = 0; frame->known >> i; i++) {
		if (frame->carried[i] == reg && frame->known >> i & 1) {
			*value = frame->value[i];
			return true;
		}
	}
	return false;
}

static inline enum fwalk_stop why_unread(int16_t place)
{
	return place_kind(place) >= PLACE_AT_CFA ? FWALK_STOP_UNREADABLE :
						   FWALK_STOP_LOST_REGISTER;
}

/*
 * A frame pointer may hold anything, so it must lead toward older frames. Within
 * one stack it leads down only if the callees run on an array in an older frame.
 * With the extras, the walk goes on to look for that frame.
 */
static inline bool leads_backward(struct walk *walk, uint64_t cfa)
{
	const struct fwalk_memory *memory = &walk->target->memory;
	const struct frame *frame = &walk->frame;
	uint64_t sp = cfa - ISA_CFA_BIAS;

	if (sp >= frame->sp + !frame->interrupted)
		return false;
	if (sp == frame->sp || !may_descend(walk, sp))
		return true;
	if (!memory_in_window(memory, frame->sp) ||
	    !memory_in_window(memory, cfa))
		return false;
	if (!WALK_HAS_EXTRAS || walk->lent_sp)
		return true;
	walk->lent_sp = walk->left_sp = frame->sp;
	walk->before_lent = walk->next;
	return false;
}

/* `value` has the caller's pc, then its carried registers; `known` a bit for each. */
static inline void enter_caller(struct frame *frame,
				const struct fwalk_table *table, uint64_t sp,
				const uint64_t *value, unsigned int known)
{
	frame->carried = table->carried;
	frame->known = known >> 1;
	for (size_t i = 0; known >>= 1; i++)
		frame->value[i] = value[i + 1];
	frame->pc = value[0];
	frame->sp = sp;
	frame->interrupted = false;
	frame->regs = NULL;
	frame->signal = 0;
}

/* Follows a rule from RULE_FRAME on to the caller. */
static inline enum fwalk_stop leave(struct walk *walk, const struct rule *shape,
				    const struct lookup *found)
{
	uint64_t base, cfa, sp, value[1 + WALK_CARRIED];
	unsigned int known = 0, count = 0;
	int16_t link = STORED(shape->link);

	if (!read_place(walk, place_in_register(shape->base), 0, value))
		return FWALK_STOP_LOST_REGISTER;
	base = value[0];
	if (rule_kind(shape) == RULE_INDIRECT &&
	    !read_word(&walk->target->memory, base + (uint64_t)link, value))
		return FWALK_STOP_UNREADABLE;
	cfa = value[0] + (uint64_t)found->offset;
	if (cfa % 8)
		return FWALK_STOP_MISALIGNED;
	if (shape->base == ISA_FP && leads_backward(walk, cfa) &&
	    (!WALK_HAS_EXTRAS || rule_kind(shape) != RULE_SAVED_SP ||
	     link == (ISA_USUAL_SP_SLOT | PLACE_AT_CFA)))
		return FWALK_STOP_BACKWARD;
	value[0] = cfa - ISA_CFA_BIAS;
	if (rule_kind(shape) == RULE_SAVED_SP &&
	    !read_place(walk, link,
			place_kind(link) == PLACE_AT_CFA ? cfa : base, value))
		return why_unread(link);
	sp = value[0];
	if (sp % 8)
		return FWALK_STOP_MISALIGNED;

	/* Each place is in terms of this frame, so read all before any is set. */
	for (int16_t place = STORED(shape->ra);;
	     place = STORED(shape->carried[count - 1])) {
		if (read_place(walk, place,
			       place_kind(place) == PLACE_AT_CFA ? cfa : base,
			       &value[count]))
			known |= 1u << count;
		else if (!count)
			return why_unread(place);
		if (count == WALK_CARRIED ||
		    count++ == found->table->carried_count)
			break;
	}
	enter_caller(&walk->frame, found->table, sp, value, known);
	return GO_ON;
}

#endif
