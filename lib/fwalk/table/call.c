/* What holds once a call has returned. */
#include "run.h"

#define MAX_MILLICODE_LENGTH 256

/*
 * Can the constant in a link register be where the jump in hand is to return? A
 * compiler may use the register for any constant, so there must be a sign of it.
 */
static bool is_return_point(const struct run *run, unsigned int link)
{
	const struct cursor *cursor = &run->cursor;
	const struct flow *flow = run->flow;
	uint64_t back = (uint64_t)value_number(cursor->state.reg[link]);
	uint64_t to = (uint64_t)value_number(cursor->destination);
	bool is_direct = value_kind(cursor->destination) == CONSTANT;
	bool is_set = link == ISA_RA && cursor->set_link;

	if (value_kind(cursor->state.reg[link]) != CONSTANT ||
	    !survey_covers(run->survey, back) || cursor->insn.via == link ||
	    cursor->insn.reg != NO_REG || cursor->insn.op == OP_POP ||
	    (is_direct && (!survey_covers(run->survey, to) || to == back)))
		return false;
	if (back == cursor->return_point)
		return link == ISA_RA ||
		       (is_direct && flow_is_outside(flow, to));
	if (!is_direct)
		return is_set && !(cursor->destination & ELEMENT) &&
		       !flow_is_outside(flow, back);
	if (!flow->named)
		return is_set && back > flow->entry;
	return link == ISA_RA && flow_is_outside(flow, to) &&
	       !(survey_cell(run->survey, to)->marks & MARK_FRAGMENT) &&
	       (is_set || !flow_is_outside(flow, back));
}

void fwalk_run_spot_call(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	uint32_t links = REG_BIT(ISA_RA) | ISA_OTHER_LINKS;

	if (cursor->insn.when != WHEN_ALWAYS)
		return;
	for (links &= cursor->state.known; links; links &= links - 1) {
		unsigned int link = lowest(links);

		if (!is_return_point(run, link))
			continue;
		cursor->insn.flow = FLOW_CALL;
		cursor->insn.link = (uint8_t)link;
		cursor->return_point =
			(uint64_t)value_number(cursor->state.reg[link]);
		cursor->linked_by_hand = true;
		return;
	}
}

/* A function that follows the ABI keeps only the preserved registers. */
static void return_by_abi(struct state *state)
{
	uint32_t copies = 0;

	for (uint32_t set = ~ISA_PRESERVED & state->known; set;
	     set &= set - 1) {
		unsigned int reg = lowest(set);

		if (reg != ISA_RA &&
		    state->reg[reg] == value_make(ENTRY, state->link))
			copies |= REG_BIT(reg);
		state_write(state, reg, UNKNOWN);
	}
	state_write(state, ISA_RA, LINK_OF_CALLEE);
	/*
	 * Code that keeps its only return address in a scratch register knows
	 * that this callee leaves it alone, as in libgcc's division routines.
	 */
	if (!copies || fwalk_state_holds(state, state->link))
		return;
	for (; copies; copies &= copies - 1)
		state_write(state, lowest(copies), value_at_entry(state->link));
}

/*
 * Millicode is called through another link register so that it can build its
 * caller's frame, or trace it, and no convention says what it leaves. So run it.
 * Returns false if it is not seen to come back.
 */
static bool run_millicode(struct state *state, struct survey *survey, value to)
{
	uint64_t pc = (uint64_t)value_number(to);
	struct insn insn;
	bool straight = true;

	for (int i = 0; i < MAX_MILLICODE_LENGTH && survey_spend(survey, 1);
	     i++) {
		survey_decode(survey, &insn, pc);
		if (insn.executes)
			fwalk_decode_executed(&insn, state, survey);
		if (insn.flow == FLOW_INVALID ||
		    (insn.flow == FLOW_CALL && insn.link != ISA_RA))
			break;
		pc += insn.length;
		to = fwalk_state_destination(state, &insn);
		fwalk_state_execute(state, &insn, survey->program);
		if (insn.flow == FLOW_CALL)
			return_by_abi(state);
		if (insn.flow != FLOW_JUMP)
			continue;
		if (insn.when != WHEN_ALWAYS) {
			straight = false;
			continue;
		}
		if (to == value_at_entry(MILLICODE_LINK)) {
			/* One path shows the frame, but not the scratch values. */
			if (!straight)
				state_forget(state, ~(ISA_PRESERVED |
						      REG_BIT(ISA_RA)));
			return true;
		}
		if (value_kind(to) != CONSTANT)
			break;
		pc = (uint64_t)value_number(to);
	}
	return false;
}

static void return_from_millicode(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	struct state *state = &cursor->state;
	value marker = value_at_entry(MILLICODE_LINK);

	state_write(state, cursor->insn.link, marker);
	if (value_kind(cursor->destination) != CONSTANT)
		state_forget(state, ~(ISA_PRESERVED | REG_BIT(ISA_RA)));
	else if (!run_millicode(state, run->survey, cursor->destination))
		state_forget(state, ~ISA_PRESERVED | REG_BIT(ISA_SP));
	for (uint32_t set = state->known; set; set &= set - 1) {
		if (state->reg[lowest(set)] == marker)
			state_write(state, lowest(set),
				    value_make(CONSTANT, cursor->return_point));
	}
	for (unsigned int i = state->slot_count; i--;) {
		if (state->slot[i].reg == MILLICODE_LINK)
			fwalk_state_drop_slot(state, i);
	}
}

/* What the CFI says that sp is after the call, if it was right about it before. */
static value sp_from_cfi(const struct run *run)
{
	const struct state *state = &run->cursor.state;
	struct rule at, after;

	if (!fwalk_cfi_direct(run->survey, run->at, &at) || at.base != ISA_SP ||
	    !fwalk_cfi_agrees(state, &at) ||
	    !fwalk_cfi_direct(run->survey, run->cursor.return_point, &after) ||
	    after.base != ISA_SP ||
	    /* Otherwise the call does not return, and another path follows it. */
	    after.ra != at.ra)
		return UNKNOWN;
	return fwalk_value_offset(
		state->reg[ISA_SP],
		(uint64_t)((int64_t)at.offset - after.offset));
}

/* `pop` is the callee's. Its code comes first, then the CFI, then the ABI. */
static value sp_after_call(struct run *run, unsigned int pop)
{
	value sp = run->cursor.state.reg[ISA_SP], stated;
	enum calls calls = run->flow->calls;

	if (pop != POP_UNKNOWN && pop != POP_VARIES)
		return fwalk_value_offset(sp,
					  8 * ((uint64_t)pop - POP_NOTHING));
	run->flow->seen.calls_unknown |= pop == POP_UNKNOWN;
	if (calls == CALLS_KEEP_SP && pop == POP_UNKNOWN &&
	    survey_cell(run->survey, run->at)->cfi ==
		    survey_cell(run->survey, run->cursor.return_point)->cfi)
		return sp;
	stated = calls == CALLS_LOSE_SP ? UNKNOWN : sp_from_cfi(run);
	return stated || calls != CALLS_KEEP_SP || pop == POP_VARIES ? stated :
								       sp;
}

static void return_from_function(struct run *run, unsigned int pop)
{
	struct state *state = &run->cursor.state;
	bool had_rule = fwalk_state_has_rule(state);
	value sp = sp_after_call(run, pop);
	rule_id cfi = survey_cell(run->survey, run->at)->cfi;

	return_by_abi(state);
	if (had_rule && !fwalk_state_has_rule(state))
		run_contradict(run);
	if (sp == state->reg[ISA_SP])
		return;
	had_rule = fwalk_state_has_rule(state);
	fwalk_state_move_sp(state, sp);
	/* A callee that pops our only return address must have put it back. */
	if (sp && had_rule && !fwalk_state_has_rule(state))
		state_write(state, ISA_RA, value_at_entry(state->link));
	if (!sp && run->flow->calls != CALLS_NEED_CFI &&
	    run->survey->shapes[cfi % ROW_SHAPES].base == ISA_SP)
		state_set_flag(state, STATE_CFI_CURRENT, false);
}

/*
 * The address need not follow the jump, so the walker is told of it. If we have no
 * return address of our own left, it is a hook's, and no walk should list it.
 */
static void return_by_hand(struct run *run, bool moved_sp)
{
	struct cursor *cursor = &run->cursor;
	struct cell *cell = survey_cell(run->survey, cursor->return_point);
	bool is_hook = !fwalk_state_has_rule(&cursor->state);
	bool is_next = cursor->return_point == cursor->pc;

	if (run->flow->recording && (!moved_sp || !is_next))
		cell_note(cell,
			  is_hook || moved_sp ? NOTE_HOOK : NOTE_RETURN_POINT);
	if (!run->flow->recording && !is_hook)
		fwalk_flow_edge(run->flow, run->block, &cursor->state,
				cursor->return_point, EDGE_JUMP);
}

void fwalk_run_call(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	uint64_t callee = (uint64_t)value_number(cursor->destination);
	value sp = cursor->state.reg[ISA_SP];
	unsigned int pop = POP_UNKNOWN;

	if (value_kind(cursor->destination) == CONSTANT &&
	    survey_covers(run->survey, callee)) {
		fwalk_run_add_entry(run, callee, cursor->insn.link, true);
		pop = survey_cell(run->survey, callee)->pop;
	} else {
		callee = NOWHERE;
	}
	run_report(run, WAY_CALL, cursor->return_point, callee);
	run->flow->seen.may_resume |= cursor->state.side_origin != UNKNOWN;
	cursor->state.limit = 0;
	if (cursor->insn.link == ISA_RA)
		return_from_function(run, pop == POP_NEVER ? POP_NOTHING : pop);
	else
		return_from_millicode(run);
	if (cursor->linked_by_hand)
		return_by_hand(run, cursor->state.reg[ISA_SP] != sp);
	else if (pop != POP_NEVER || run->flow->named)
		fwalk_run_resume(run);
}
