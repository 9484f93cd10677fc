/* Writes the rule of each instruction, once its function's states are final. */
#include "flow.h"

/*
 * The targets of a wild jump never saw its state. If the function moves sp
 * between such jumps, as alloca does, then sp may not be where a target's state
 * has it, and only the frame pointer or its like can be relied on.
 */
static unsigned int find_fixed_base(const struct flow *flow)
{
	if (flow->grows)
		return ISA_FP;
	for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
		const struct jump_frame *frame = &flow->jump_frames[i];

		if (frame->rule &&
		    value_kind(frame->state.reg[ISA_SP]) != STACK)
			return fwalk_shapes_rule(flow->survey, frame->rule).base;
	}
	return NO_REG;
}

void fwalk_record_prepare(struct flow *flow)
{
	flow->recording = true;
	flow->fixed_base = flow->wild ? (uint8_t)find_fixed_base(flow) : NO_REG;
}

/* The rule of a state in which the register `hidden` is not to be used. */
static struct rule rule_without(const struct flow *flow,
				const struct state *state, unsigned int hidden,
				bool cautious)
{
	bool distrust_sp = value_kind(state_read(state, flow->fixed_base)) ==
			   STACK;
	struct state rest;

	if (hidden == NO_REG && !distrust_sp)
		return fwalk_state_rule(state, flow->survey, cautious);
	fwalk_state_copy(&rest, state);
	if (hidden != NO_REG)
		state_write(&rest, hidden, UNKNOWN);
	if (distrust_sp)
		state_write(&rest, ISA_SP, UNKNOWN);
	return fwalk_state_rule(&rest, flow->survey, cautious);
}

/* At a call, the rule must also serve while the callee runs. */
static struct rule call_rule(const struct flow *flow,
			     const struct cursor *cursor)
{
	struct rule rule =
		rule_without(flow, &cursor->state, cursor->insn.link, true);

	if (rule.kind == RULE_NONE)
		return rule_without(flow, &cursor->state, NO_REG, true);
	fwalk_shapes_want(flow->survey, &rule, UINT32_MAX);
	return rule;
}

static rule_id find_rule(const struct flow *flow, struct cursor *cursor,
			 rule_id last)
{
	struct rule rule;

	/* Millicode returns with sp moved, by an amount that varies. */
	if (cursor_returns(cursor) && !state_sp_intact(&cursor->state) &&
	    cursor->insn.when == WHEN_ALWAYS && cursor->insn.via != NO_REG)
		rule = (struct rule){ .kind = RULE_RESUME,
				      .ra = place_in_register(
					      cursor->insn.via) };
	else if (cursor->insn.flow == FLOW_CALL)
		rule = call_rule(flow, cursor);
	else if (cursor->state.frame_changed)
		rule = rule_without(flow, &cursor->state, NO_REG, flow->wild);
	else
		return last;
	cursor->state.frame_changed = false;
	return fwalk_shapes_intern(flow->survey, &rule);
}

/* `last` is the rule of the instruction before, and becomes this one's. */
void fwalk_record(struct flow *flow, struct cursor *cursor, rule_id *last)
{
	struct cell *cell = survey_cell(flow->survey, cursor->pc);
	unsigned int rank = cursor->state.rank;
	rule_id id = find_rule(flow, cursor, *last);

	*last = id;
	if (rank > RANK_FOREIGN && flow_is_outside(flow, cursor->pc))
		rank = RANK_FOREIGN;
	if (rank < RANK_CALLED &&
	    survey_kind(flow->survey, cell->cfi) == RULE_END)
		flow->doubted = true;
	/* Two ways in that are equally sure, and disagree, leave no rule. */
	for (unsigned int i = 0; i < cursor->insn.length / 2u; i++, cell++) {
		if (rank > cell->rank) {
			cell->rank = rank & 0x7f;
			cell->derived = id;
		} else if (rank == cell->rank && id != cell->derived) {
			cell->derived = 0;
		}
	}
}
