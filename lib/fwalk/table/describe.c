/* Turns a state into a rule. */
#include "recipes.h"
#include "state.h"

/* Of several registers that would do, take the first that survives calls. */
static bool is_better(unsigned int reg, unsigned int found)
{
	return found == NO_REG || (ISA_PRESERVED & REG_BIT(reg) &&
				   !(ISA_PRESERVED & REG_BIT(found)));
}

/*
 * Of two copies on the stack, the higher is the prologue's. The other is a
 * variable, which the program may change through a pointer.
 */
static const struct slot *find_slot(const struct state *state, unsigned int reg,
				    bool is_side)
{
	const struct slot *found = NULL;

	for (unsigned int i = 0; i < state->slot_count; i++) {
		const struct slot *slot = &state->slot[i];

		if (slot->reg == reg && slot->is_side == is_side &&
		    (!found || slot->offset > found->offset))
			found = slot;
	}
	return found;
}

/* The place of a side slot, as seen from an sp that is in the side area. */
static int16_t side_place(const struct state *state, unsigned int reg)
{
	const struct slot *slot = find_slot(state, reg, true);
	int64_t sp = value_number(state->reg[ISA_SP]);

	if (!slot || slot->offset < sp)
		return PLACE_LOST;
	return place_in_memory(PLACE_AT_BASE, slot->offset - sp);
}

/* Is sp on another stack, which holds the old one? */
static bool is_on_linked_stack(const struct state *state)
{
	return value_kind(state->reg[ISA_SP]) == SIDE &&
	       side_place(state, ISA_SP);
}

/* The register to find the CFA from. */
static unsigned int find_base(const struct state *state)
{
	unsigned int found = NO_REG;

	if (state_on_stack(state, ISA_SP) || is_on_linked_stack(state))
		return ISA_SP;
	if (state_on_stack(state, ISA_FP))
		return ISA_FP;
	if (value_kind(state->reg[ISA_SP]) == VECTOR_STACK)
		return ISA_SP;
	for (uint32_t set = state->known; set; set &= set - 1) {
		unsigned int reg = lowest(set);

		if (state_on_stack(state, reg) && is_better(reg, found))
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

/* Can a rule find what `reg` held at entry? */
bool fwalk_state_holds(const struct state *state, unsigned int reg)
{
	return state->reg[reg] == value_at_entry(reg) ||
	       find_slot(state, reg, false) ||
	       find_copy(state, reg, UINT32_MAX) != NO_REG ||
	       (is_on_linked_stack(state) && side_place(state, reg));
}

bool fwalk_state_has_side_slot(const struct state *state, unsigned int reg)
{
	return find_slot(state, reg, true);
}

bool fwalk_state_has_base(const struct state *state)
{
	return find_base(state) != NO_REG;
}

bool fwalk_state_has_rule(const struct state *state)
{
	return state->link == NO_REG || (fwalk_state_has_base(state) &&
					 fwalk_state_holds(state, state->link));
}

/* Would the two states, each with a rule, have none in common? */
bool fwalk_states_clash(const struct state *a, const struct state *b)
{
	const struct slot *in_a = find_slot(a, a->link, false),
			  *in_b = find_slot(b, a->link, false);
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
			  const struct rule *rule, bool cautious)
{
	bool at_home = state->reg[reg] == value_at_entry(reg);
	uint32_t among = UINT32_MAX;
	const struct slot *slot;
	unsigned int copy;

	if (at_home && !cautious && state_sp_intact(state))
		return place_in_register(reg);
	slot = find_slot(state, reg, false);
	if (slot && rule->kind == RULE_FRAME &&
	    state_on_stack(state, rule->base))
		return place_in_frame((int64_t)slot->offset - ISA_CFA_BIAS,
				      rule->offset);
	if (slot)
		return place_in_memory(PLACE_AT_CFA,
				       (int64_t)slot->offset - ISA_CFA_BIAS);
	if (rule->kind == RULE_INDIRECT && side_place(state, reg))
		return side_place(state, reg);
	if (at_home)
		among = ~ISA_GENERAL |
			(reg == state->link || reg == ISA_RA ? ISA_PRESERVED :
							       0);
	copy = find_copy(state, reg, among);
	if (copy == NO_REG && !at_home)
		return PLACE_LOST;
	return place_in_register(copy == NO_REG ? reg : copy);
}

struct rule fwalk_state_rule(const struct state *state, struct survey *survey,
			     bool cautious)
{
	unsigned int base = find_base(state);
	struct rule rule = { .kind = RULE_FRAME, .base = (uint8_t)base };
	value origin;
	int64_t offset;

	if (state->link == NO_REG)
		return (struct rule){ .kind = RULE_END };
	if (base == NO_REG)
		return (struct rule){ .kind = RULE_NONE };
	origin = state->reg[base];
	if (is_on_linked_stack(state)) {
		rule.kind = RULE_INDIRECT;
		rule.link = place_offset(side_place(state, ISA_SP));
		origin = state->side_sp;
	}
	offset = ISA_CFA_BIAS - value_offset(origin);
	rule.offset = (int32_t)offset;
	rule.ra = find_place(state, state->link, &rule, cautious);
	if (offset != rule.offset || !rule.ra)
		return (struct rule){ .kind = RULE_NONE };
	/* The call itself overwrote the caller's value of the link register. */
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (survey->carried[i] != state->link)
			rule.carried[i] = find_place(state, survey->carried[i],
						     &rule, cautious);
	}
	if (value_vectors(origin) || state->flags & STATE_INTERRUPTS)
		fwalk_recipe_from_rule(survey, &rule, value_vectors(origin),
				       state->flags & STATE_INTERRUPTS);
	return rule;
}
