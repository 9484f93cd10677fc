/* Turns a state into a rule, and a rule of the CFI into a state. */
#include "state.h"

/* Of several registers that would do, take the first that survives calls. */
static bool is_better(unsigned int reg, unsigned int found)
{
	return found == NO_REG || (ISA_PRESERVED & REG_BIT(reg) &&
				   !(ISA_PRESERVED & REG_BIT(found)));
}

/* The register to find the CFA from. */
static unsigned int find_base(const struct state *state)
{
	unsigned int found = NO_REG;

	if (value_kind(state->reg[ISA_SP]) == STACK)
		return ISA_SP;
	if (value_kind(state->reg[ISA_FP]) == STACK)
		return ISA_FP;
	for (uint32_t set = state->known; set; set &= set - 1) {
		unsigned int reg = lowest(set);

		if (value_kind(state->reg[reg]) == STACK &&
		    is_better(reg, found))
			found = reg;
	}
	return found;
}

/* A register other than `reg` that holds its entry value. */
static unsigned int find_copy(const struct state *state, unsigned int reg,
			      uint32_t among)
{
	unsigned int found = NO_REG;

	for (uint32_t set = state->known & among & ~REG_BIT(reg); set;
	     set &= set - 1) {
		unsigned int copy = lowest(set);

		if (state->reg[copy] == value_at_entry(reg) &&
		    is_better(copy, found))
			found = copy;
	}
	return found;
}

/*
 * Of two copies on the stack, the higher is the prologue's. The other is a
 * variable, which the program may change through a pointer.
 */
static const struct slot *find_slot(const struct state *state, unsigned int reg)
{
	const struct slot *found = NULL;

	for (unsigned int i = 0; i < state->slot_count; i++) {
		if (state->slot[i].reg == reg &&
		    (!found || state->slot[i].offset > found->offset))
			found = &state->slot[i];
	}
	return found;
}

/* Is what `reg` held at entry still to be found anywhere? */
bool fwalk_state_holds(const struct state *state, unsigned int reg)
{
	return state->reg[reg] == value_at_entry(reg) ||
	       find_slot(state, reg) ||
	       find_copy(state, reg, UINT32_MAX) != NO_REG;
}

bool fwalk_state_has_rule(const struct state *state)
{
	return state->link == NO_REG || (find_base(state) != NO_REG &&
					 fwalk_state_holds(state, state->link));
}

/* Would the two states, each with a rule, have none in common? */
bool fwalk_states_clash(const struct state *a, const struct state *b)
{
	const struct slot *in_a = find_slot(a, a->link),
			  *in_b = find_slot(b, a->link);
	struct state common;

	if (a->reg[ISA_SP] == b->reg[ISA_SP] && a->reg[ISA_SP] &&
	    ((in_a && in_b && in_a->offset == in_b->offset) ||
	     (state_link_intact(a) && state_link_intact(b))))
		return false;
	fwalk_state_copy(&common, a);
	return fwalk_state_meet(&common, b) && !fwalk_state_has_rule(&common) &&
	       fwalk_state_has_rule(a) && fwalk_state_has_rule(b);
}

/*
 * A saved copy is preferred, since it stays good across calls and on paths that
 * we have not seen. Outside the frame the register itself makes for fewer rows,
 * unless the function has jumps whose targets are unknown (`cautious`).
 */
static int16_t find_place(const struct state *state, unsigned int reg,
			  int32_t cfa_offset, bool cautious)
{
	bool at_home = state->reg[reg] == value_at_entry(reg);
	const struct slot *slot;
	unsigned int copy;

	if (at_home && !cautious && state_sp_intact(state))
		return place_in_register(reg);
	slot = find_slot(state, reg);
	if (slot)
		return place_in_frame((int64_t)slot->offset - ISA_CFA_BIAS,
				      cfa_offset);
	copy = find_copy(state, reg, at_home ? ~ISA_GENERAL : UINT32_MAX);
	if (copy == NO_REG && !at_home)
		return PLACE_LOST;
	return place_in_register(copy == NO_REG ? reg : copy);
}

struct rule fwalk_state_rule(const struct state *state,
			     const struct survey *survey, bool cautious)
{
	unsigned int base = find_base(state);
	struct rule rule = { .kind = RULE_FRAME, .base = (uint8_t)base };
	int64_t offset;

	if (state->link == NO_REG)
		return (struct rule){ .kind = RULE_END };
	if (base == NO_REG)
		return (struct rule){ .kind = RULE_NONE };
	offset = ISA_CFA_BIAS - value_number(state->reg[base]);
	rule.offset = (int32_t)offset;
	rule.ra = find_place(state, state->link, rule.offset, cautious);
	if (offset != rule.offset || !rule.ra)
		return (struct rule){ .kind = RULE_NONE };
	/* The call itself overwrote the caller's value of the link register. */
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (survey->carried[i] != state->link)
			rule.carried[i] = find_place(state, survey->carried[i],
						     rule.offset, cautious);
	}
	return rule;
}

static void adopt_place(struct state *state, unsigned int reg,
			const struct rule *rule, int16_t place)
{
	int64_t offset = place_offset(place) + ISA_CFA_BIAS;

	if (fwalk_state_holds(state, reg) || place_kind(place) == PLACE_LOST)
		return;
	state->frame_changed = true;
	if (place_kind(place) == PLACE_REGISTER)
		state_write(state, place_register(place), value_at_entry(reg));
	else if (place_kind(place) == PLACE_AT_CFA)
		fwalk_state_add_slot(state, offset, reg);
	else
		fwalk_state_add_slot(state, offset - rule->offset, reg);
}

/*
 * Takes from a direct rule of the CFI what the state does not know, but only
 * the parts that differ from the rule `before`: those are said of this very
 * instruction, and are not just left over from an earlier one.
 */
void fwalk_state_adopt(struct state *state, const struct survey *survey,
		       const struct rule *rule, const struct rule *before)
{
	if (state->link == NO_REG)
		return;
	if (value_kind(state->reg[rule->base]) != STACK &&
	    (!rule_is_direct(before->kind) || rule->base != before->base ||
	     rule->offset != before->offset))
		state_write(state, rule->base,
			    value_make(STACK,
				       (uint64_t)(ISA_CFA_BIAS -
						  (int64_t)rule->offset)));
	if (rule->ra != before->ra)
		adopt_place(state, state->link, rule, rule->ra);
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (rule->carried[i] != before->carried[i])
			adopt_place(state, survey->carried[i], rule,
				    rule->carried[i]);
	}
}
