/* Keeps a state's slots, and joins what two paths know. */
#include "state.h"

void fwalk_state_enter(struct state *state, const struct survey *survey,
		       unsigned int link, enum rank rank)
{
	state->slot_count = 0;
	state->limit = 0;
	state->checked = NO_REG;
	state->side_origin = state->side_sp = UNKNOWN;
	state->flags = STATE_CFI_CURRENT;
	state->link = (uint8_t)link;
	state->rank = (uint8_t)rank;
	state->tracked = REG_BIT(ISA_SP) | (link == NO_REG ? 0 : REG_BIT(link));
	for (unsigned int i = 0; i < survey->carried_count; i++)
		state->tracked |= REG_BIT(survey->carried[i]);
	/* If no call proves it so, the function may turn out to be millicode. */
	state->known = state->tracked |
		       (rank < RANK_CALLED ? ISA_OTHER_LINKS : 0);
	for (unsigned int reg = 0; reg < FWALK_REGISTERS; reg++)
		state->reg[reg] = state->known & REG_BIT(reg) ?
					  value_at_entry(reg) :
					  UNKNOWN;
	state->frame_changed = true;
}

/* An assignment this large would call memcpy, which we may not have. */
void fwalk_state_copy(struct state *to, const struct state *from)
{
#pragma GCC unroll 32
	for (unsigned int reg = 0; reg < FWALK_REGISTERS; reg++)
		to->reg[reg] = from->reg[reg];
	for (unsigned int i = 0; i < from->slot_count; i++)
		to->slot[i] = from->slot[i];
	to->slot_count = from->slot_count;
	to->tracked = from->tracked;
	to->limit = from->limit;
	to->checked = from->checked;
	to->link = from->link;
	to->rank = from->rank;
	to->flags = from->flags;
	to->side_origin = from->side_origin;
	to->side_sp = from->side_sp;
	to->known = from->known;
	to->frame_changed = true;
}

bool fwalk_state_locate(const struct state *state, value address,
			struct slot *slot)
{
	int64_t offset = value_number(address);

	slot->is_side = value_kind(address) != STACK;
	if (slot->is_side) {
		if (!address ||
		    value_kind(address) != value_kind(state->side_origin))
			return false;
		offset -= value_number(state->side_origin);
	}
	slot->offset = (int32_t)offset;
	return slot->offset == offset;
}

static bool same_place(struct slot a, struct slot b)
{
	return a.offset == b.offset && a.is_side == b.is_side;
}

static value contents(const struct state *state, struct slot slot)
{
	return slot.is_side && slot.reg == ISA_SP ? state->side_sp :
						    value_at_entry(slot.reg);
}

value fwalk_state_slot_value(const struct state *state, struct slot at)
{
	for (unsigned int i = 0; i < state->slot_count; i++) {
		if (same_place(state->slot[i], at))
			return contents(state, state->slot[i]);
	}
	return UNKNOWN;
}

/* Paths through one prologue list their slots alike, so try that place first. */
static bool shares_slot(const struct state *state, unsigned int i,
			const struct state *other)
{
	struct slot slot = state->slot[i];

	if (slot.is_side && state->side_origin != other->side_origin)
		return false;
	if (i < other->slot_count && same_place(other->slot[i], slot))
		return contents(other, other->slot[i]) == contents(state, slot);
	return fwalk_state_slot_value(other, slot) == contents(state, slot);
}

/* Keeps only what `other` knows too. Returns whether anything was lost. */
bool fwalk_state_meet(struct state *state, const struct state *other)
{
	unsigned int both = state->flags & other->flags;
	unsigned int either = state->flags | other->flags;
	uint8_t flags =
		(uint8_t)(both | (either & ~(unsigned int)STATE_ON_EVERY_PATH));
	bool changed = flags != state->flags;

	state->flags = flags;
	for (uint32_t set = state->known; set; set &= set - 1) {
		unsigned int reg = lowest(set);

		if (state->reg[reg] != other->reg[reg]) {
			state_write(state, reg, UNKNOWN);
			changed = true;
		}
	}
	for (unsigned int i = state->slot_count; i--;) {
		if (!shares_slot(state, i, other)) {
			fwalk_state_drop_slot(state, i);
			changed = true;
		}
	}
	if (state->limit && state->limit != other->limit) {
		state->limit = 0;
		changed = true;
	}
	return changed;
}

static bool is_irrelevant(const struct state *state, unsigned int reg)
{
	value v = state->reg[reg], sp = state->reg[ISA_SP];

	if (value_kind(v) == CONSTANT)
		return value_number(v) >= -1 && value_number(v) <= 1;
	return value_kind(v) == STACK && value_kind(sp) == STACK &&
	       value_number(v) > value_number(sp) &&
	       ISA_GENERAL & REG_BIT(reg) && !(ISA_PRESERVED & REG_BIT(reg));
}

/*
 * Between blocks, forgets counters, flags, and pointers to locals in scratch
 * registers. No frame depends on them, and each would send a loop round again.
 */
void fwalk_state_simplify(struct state *state)
{
	uint32_t set = state->known & ~REG_BIT(ISA_SP);

	for (; set; set &= set - 1) {
		if (is_irrelevant(state, lowest(set)))
			state_write(state, lowest(set), UNKNOWN);
	}
}

void fwalk_state_drop_slot(struct state *state, unsigned int i)
{
	state->slot[i] = state->slot[--state->slot_count];
	state->frame_changed = true;
}

/* Forgets the slots of one area that overlap [low, high). */
void fwalk_state_drop_slots(struct state *state, bool is_side, int64_t low,
			    int64_t high)
{
	for (unsigned int i = state->slot_count; i--;) {
		int64_t offset = state->slot[i].offset;

		if (state->slot[i].is_side == is_side && offset < high &&
		    offset + 8 > low)
			fwalk_state_drop_slot(state, i);
	}
}

void fwalk_state_add_slot(struct state *state, struct slot slot)
{
	fwalk_state_drop_slots(state, slot.is_side, slot.offset,
			       (int64_t)slot.offset + 8);
	if (state->slot_count < MAX_SLOTS)
		state->slot[state->slot_count++] = slot;
	state->frame_changed |= slot.is_side;
}

/* What sp has risen above, an interrupt handler may overwrite. */
void fwalk_state_move_sp(struct state *state, value sp)
{
	value old = state->reg[ISA_SP];
	struct slot at;

	state_write(state, ISA_SP, sp);
	if (sp != old && fwalk_state_locate(state, sp, &at) &&
	    (value_kind(old) == value_kind(sp) ?
		     value_number(old) < value_number(sp) :
		     !at.is_side))
		fwalk_state_drop_slots(state, at.is_side, INT64_MIN, at.offset);
}
