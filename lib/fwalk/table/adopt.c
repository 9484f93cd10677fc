/*
 * What the CFI adds to a state. The code is what runs, so the CFI never overrules
 * what the code has shown. It fills in what the code has hidden, in two ways. Where
 * it changes, the state adopts the part that is new. And where the state has no
 * rule, the CFI's serves if it is current and the state does not contradict it.
 */
#include "state.h"

/* s390x's CFI says where sp is saved in every frame. In that slot it is no news. */
static bool has_usual_sp_rule(const struct rule *rule)
{
	return rule->kind == RULE_SAVED_SP && ISA_USUAL_SP_SLOT != 0 &&
	       rule->link == place_in_memory(PLACE_AT_CFA, ISA_USUAL_SP_SLOT);
}

/* The CFI at `pc`. False unless the caller's sp is a register plus a constant. */
bool fwalk_cfi_direct(const struct survey *survey, uint64_t pc,
		      struct rule *rule)
{
	*rule = fwalk_shapes_rule(survey, survey_cell(survey, pc)->cfi);
	return rule_is_direct(rule->kind) || has_usual_sp_rule(rule);
}

static value base_value(const struct rule *rule)
{
	return value_make(STACK,
			  (uint64_t)(ISA_CFA_BIAS - (int64_t)rule->offset));
}

/* Do the state and a rule that is based on a register have the same CFA? */
bool fwalk_cfi_agrees(const struct state *state, const struct rule *rule)
{
	return state->reg[rule->base] == base_value(rule);
}

static int64_t slot_offset(const struct rule *rule, int16_t place)
{
	int64_t offset = place_offset(place) + ISA_CFA_BIAS;

	return place_kind(place) == PLACE_AT_CFA ? offset :
						   offset - rule->offset;
}

static void adopt_place(struct state *state, unsigned int reg,
			const struct rule *rule, int16_t place)
{
	int64_t offset = slot_offset(rule, place);

	if (fwalk_state_holds(state, reg) || place_kind(place) == PLACE_LOST)
		return;
	state->frame_changed = true;
	if (place_kind(place) == PLACE_REGISTER)
		state_write(state, place_register(place), value_at_entry(reg));
	else if (fwalk_cfi_agrees(state, rule) && offset == (int32_t)offset)
		fwalk_state_add_slot(state,
				     (struct slot){ (int32_t)offset,
						    (uint8_t)reg, false });
}

/*
 * Takes from a rule what the state does not know, but only the parts that differ
 * from the rule `before`: those are said of this very instruction, and are not
 * just left over from an earlier one.
 */
void fwalk_cfi_adopt(struct state *state, const struct survey *survey,
		     const struct rule *rule, const struct rule *before)
{
	bool is_new_cfa =
		rule->base != before->base || rule->offset != before->offset ||
		(!rule_is_direct(before->kind) && before->kind != rule->kind);

	if (is_new_cfa && !state_on_stack(state, rule->base) &&
	    (!fwalk_state_has_base(state) ||
	     (!state->reg[rule->base] && ISA_PRESERVED & REG_BIT(rule->base))))
		state_write(state, rule->base, base_value(rule));
	if (rule->ra != before->ra && !(state->flags & STATE_LINK_REPLACED))
		adopt_place(state, state->link, rule, rule->ra);
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (rule->carried[i] != before->carried[i])
			adopt_place(state, survey->carried[i], rule,
				    rule->carried[i]);
	}
	if (has_usual_sp_rule(rule) && rule->link != before->link &&
	    fwalk_cfi_agrees(state, rule))
		fwalk_state_add_slot(
			state, (struct slot){ ISA_USUAL_SP_SLOT + ISA_CFA_BIAS,
					      ISA_SP, false });
}

/* The CFI moves the return address to a copy of it. The first slot may be reused. */
static void follow_moved_link(struct state *state, const struct rule *rule)
{
	struct slot at = { .offset = (int32_t)slot_offset(rule, rule->ra) };

	if (fwalk_state_slot_value(state, at) != value_at_entry(state->link))
		return;
	for (unsigned int i = state->slot_count; i--;) {
		if (state->slot[i].reg == state->link &&
		    !state->slot[i].is_side &&
		    state->slot[i].offset != at.offset)
			fwalk_state_drop_slot(state, i);
	}
}

/* A store at `address` has replaced the return address. The CFI may know of a copy. */
void fwalk_cfi_find_link(struct state *state, const struct survey *survey,
			 uint64_t pc, value address, unsigned int size)
{
	struct rule rule;

	if (!fwalk_cfi_direct(survey, pc, &rule) ||
	    place_kind(rule.ra) < PLACE_AT_CFA ||
	    !fwalk_cfi_agrees(state, &rule) || value_kind(address) != STACK ||
	    (uint64_t)(slot_offset(&rule, rule.ra) + 7 -
		       value_number(address)) < size + 7)
		return;
	state_set_flag(state, STATE_LINK_REPLACED, false);
	adopt_place(state, state->link, &rule, rule.ra);
}

/* Call it before each instruction. */
void fwalk_cfi_consult(struct state *state, const struct survey *survey,
		       uint64_t pc)
{
	const struct cell *cell = survey_cell(survey, pc);
	struct rule rule, before;

	if (cell == survey->cells || cell->cfi == cell[-1].cfi ||
	    cell->marks & MARK_BOUNDARY || state->link == NO_REG ||
	    state->flags & STATE_INTERRUPTS)
		return;
	rule = fwalk_shapes_rule(survey, cell->cfi);
	before = fwalk_shapes_rule(survey, cell[-1].cfi);
	state_set_flag(state, STATE_CFI_CURRENT, true);
	/* It owns up to a return address that is kept in a new way. */
	if (rule.kind == RULE_EXPRESSION ||
	    (rule.ra != before.ra && rule.ra != place_in_register(state->link)))
		state_set_flag(state, STATE_LINK_REPLACED, false);
	if (rule.ra != before.ra && place_kind(rule.ra) == PLACE_AT_CFA &&
	    place_kind(before.ra) == PLACE_AT_CFA && rule.kind >= RULE_FRAME)
		follow_moved_link(state, &rule);
	/* No state could take anything from an expression, so all is new after one. */
	if (before.kind == RULE_EXPRESSION)
		before = (struct rule){ .kind = RULE_EXPRESSION };
	if (rule_is_direct(rule.kind))
		fwalk_cfi_adopt(state, survey, &rule, &before);
}

static bool contradicts_place(const struct state *state,
			      const struct rule *rule, int16_t place)
{
	unsigned int kind;
	value held;

	if (place_kind(place) != PLACE_REGISTER)
		return rule_is_direct(rule->kind) &&
		       state_on_stack(state, ISA_SP) &&
		       slot_offset(rule, place) <
			       value_number(state->reg[ISA_SP]);
	held = state->reg[place_register(place)];
	kind = value_kind(held);
	/* Clang's CFI for outlined code names ra, though it is called through t0. */
	if (kind == ENTRY ||
	    (place_register(place) == ISA_RA && state->link != ISA_RA))
		return held != value_at_entry(state->link);
	return kind == CONSTANT || kind == STACK || kind == STALE_LINK;
}

/* Can the CFI's rule stand in for a state that has none? */
bool fwalk_cfi_is_usable(const struct state *state, const struct rule *rule)
{
	if (rule->kind < RULE_RESUME || !(state->flags & STATE_CFI_CURRENT) ||
	    state->flags & STATE_LINK_REPLACED)
		return false;
	if (rule->kind < RULE_FRAME)
		return true;
	if (rule_is_direct(rule->kind) && state_on_stack(state, rule->base) &&
	    !fwalk_cfi_agrees(state, rule))
		return false;
	return !contradicts_place(state, rule, rule->ra);
}
