/* What holds once a call has returned. */
#include "run.h"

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
	struct rule stated;

	if (value_kind(cursor->state.reg[link]) != CONSTANT ||
	    !survey_covers(run->survey, back) || cursor->insn.via == link ||
	    cursor->insn.reg != NO_REG || cursor->insn.op == OP_POP ||
	    (is_direct && (!survey_covers(run->survey, to) || to == back)))
		return false;
	if (is_direct && fwalk_run_thunk_jumps_by(run, to, link))
		return false;
	/* Within a function, the link may be that of a handler that is being set up. */
	if (is_direct && flow->named && !flow_is_outside(flow, to) &&
	    to != flow->entry &&
	    !(fwalk_cfi_direct(run->survey, to, &stated) &&
	      rule_is_entry(&stated)))
		return false;
	/* Another register may be left over from a computed goto. */
	if (back == cursor->return_point)
		return link == ISA_RA ||
		       (is_direct && flow_is_outside(flow, to) &&
			run->block->state.reg[link] != cursor->state.reg[link]);
	if (!is_direct)
		return is_set && !(cursor->destination & ELEMENT) &&
		       !flow_is_outside(flow, back);
	if (!flow->named)
		return is_set && back > flow->entry;
	return link == ISA_RA &&
	       (flow_is_outside(flow, to) || to == flow->entry) &&
	       !(survey_cell(run->survey, to)->marks & MARK_FRAGMENT) &&
	       (is_set || !flow_is_outside(flow, back));
}

static bool branches_to_function(const struct run *run)
{
	uint64_t to = (uint64_t)value_number(run->cursor.destination);

	return value_kind(run->cursor.destination) == CONSTANT &&
	       survey_covers(run->survey, to) &&
	       survey_cell(run->survey, to)->marks &
		       (MARK_FUNCTION | MARK_CALLED);
}

void fwalk_run_spot_call(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	uint32_t links = REG_BIT(ISA_RA) | ISA_OTHER_LINKS;

	/* A branch calls only if it has a link of its own, and goes to a function. */
	if (cursor->insn.when != WHEN_ALWAYS) {
		if (!cursor->set_link || !branches_to_function(run))
			return;
		links = REG_BIT(ISA_RA);
	}
	for (links &= cursor->state.known; links; links &= links - 1) {
		unsigned int link = lowest(links);

		if (!is_return_point(run, link))
			continue;
		if (cursor->insn.when == WHEN_ALWAYS)
			cursor->insn.flow = FLOW_CALL;
		cursor->insn.link = (uint8_t)link;
		cursor->return_point =
			(uint64_t)value_number(cursor->state.reg[link]);
		cursor->linked_by_hand = true;
		return;
	}
}

static struct rule cfi_at(const struct run *run, uint64_t pc)
{
	return fwalk_shapes_rule(run->survey,
				 survey_cell(run->survey, pc)->cfi);
}

/* Is the CFI the same after the call as at it? */
static bool cfi_is_steady(const struct run *run)
{
	return survey_cell(run->survey, run->at)->cfi ==
	       survey_cell(run->survey, run->cursor.return_point)->cfi;
}

/* What the CFI says that sp is after the call, if it was right about it before. */
static value sp_from_cfi(const struct run *run)
{
	const struct state *state = &run->cursor.state;
	struct rule at = cfi_at(run, run->at);
	struct rule after = cfi_at(run, run->cursor.return_point);

	if ((at.kind == RULE_EXPRESSION || at.kind == RULE_INDIRECT) &&
	    at.base == ISA_SP && cfi_is_steady(run))
		return state->reg[ISA_SP];
	if (at.kind < RULE_FRAME || at.kind == RULE_INDIRECT ||
	    after.kind < RULE_FRAME || after.kind == RULE_INDIRECT ||
	    at.base != ISA_SP || after.base != ISA_SP ||
	    (state_on_stack(state, ISA_SP) && !fwalk_cfi_agrees(state, &at)) ||
	    /* The call does not return, and another path follows it. */
	    (after.ra != at.ra && place_kind(at.ra) != PLACE_AT_BASE))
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

	/* The callee may have other ways out than those that were seen. */
	if (pop == POP_NOTHING && !cfi_is_steady(run) &&
	    cfi_at(run, run->cursor.return_point).ra ==
		    cfi_at(run, run->at).ra) {
		stated = sp_from_cfi(run);
		if (stated && value_number(stated) > value_number(sp))
			return stated;
	}
	if (pop != POP_UNKNOWN && pop != POP_VARIES)
		return fwalk_value_offset(sp,
					  8 * ((uint64_t)pop - POP_NOTHING));
	run->flow->seen.calls_unknown |= pop == POP_UNKNOWN;
	if (calls == CALLS_KEEP_SP && pop == POP_UNKNOWN && cfi_is_steady(run))
		return sp;
	stated = calls == CALLS_LOSE_SP ? UNKNOWN : sp_from_cfi(run);
	/* A recipe that changes may say anything of sp, so it has to take over. */
	if (stated || calls != CALLS_KEEP_SP || pop == POP_VARIES ||
	    cfi_at(run, run->at).kind == RULE_EXPRESSION)
		return stated;
	return sp;
}

/* Is the return address kept off the frame, or somewhere that only the CFI knows? */
static bool has_hidden_link(const struct run *run)
{
	const struct state *state = &run->cursor.state;
	struct rule cfi = fwalk_shapes_rule(
		run->survey, survey_cell(run->survey, run->at)->cfi);

	if (fwalk_state_has_side_slot(state, state->link))
		return true;
	return cfi.kind >= RULE_EXPRESSION &&
	       cfi.ra != place_in_register(ISA_RA) &&
	       fwalk_cfi_is_usable(state, &cfi);
}

static void return_from_function(struct run *run, unsigned int pop)
{
	struct state *state = &run->cursor.state;
	/* A far call destroys the link register in its first half. */
	bool had_rule = fwalk_state_has_rule(state) ||
			(!run->cursor.linked_by_hand &&
			 run->cursor.insn.via == ISA_RA &&
			 state_is_frameless(&run->block->state) &&
			 state_sp_intact(state));
	value sp = sp_after_call(run, pop);
	rule_id cfi = survey_cell(run->survey, run->at)->cfi;

	if (run->cursor.insn.link == ISA_RA)
		fwalk_state_return(state);
	else
		state_forget(state, ~(ISA_PRESERVED | REG_BIT(ISA_RA)) |
					    REG_BIT(run->cursor.insn.link));
	/* With no symbols, a return through one of these is outlined code's. */
	for (uint32_t set = ISA_OTHER_LINKS & ~state->known;
	     set && !run->flow->named; set &= set - 1)
		state_write(state, lowest(set), LINK_OF_CALLEE);
	if (had_rule && !fwalk_state_has_rule(state) && !has_hidden_link(run))
		run_contradict(run);
	if (sp == state->reg[ISA_SP])
		return;
	had_rule = fwalk_state_has_rule(state);
	fwalk_state_move_sp(state, sp);
	/* A callee that pops our only return address must have put it back. */
	if (sp && had_rule && !fwalk_state_has_rule(state))
		state_write(state, ISA_RA, value_at_entry(state->link));
	if (!sp && run->flow->calls != CALLS_NEED_CFI &&
	    run->survey->shapes[cfi % ID_SHAPES].base == ISA_SP)
		state_set_flag(state, STATE_CFI_CURRENT, false);
}

static bool return_from_millicode(struct run *run)
{
	const struct state *state = &run->cursor.state;
	uint32_t slots = state->slot_count;

	if (!fwalk_cursor_run_millicode(&run->cursor, run->survey))
		return false;
	/* It has saved the return address for its caller. */
	run->flow->seen.uses_link |= state->slot_count > slots &&
				     state_link_intact(state) &&
				     !state_sp_intact(state);
	return true;
}

/*
 * The address need not follow the jump, so the walker is told of it. If we have no
 * return address of our own left, it is a hook's, and no walk should list it.
 */
static void return_by_hand(struct run *run, value old_sp)
{
	struct cursor *cursor = &run->cursor;
	const struct state *state = &cursor->state;
	struct cell *cell = survey_cell(run->survey, cursor->return_point);

	if (state->link != NO_REG && state_on_stack(state, ISA_SP) &&
	    !fwalk_state_holds(state, state->link) &&
	    (!has_hidden_link(run) || cell->marks & MARK_BOUNDARY)) {
		run->flow->seen.may_resume = run->flow->seen.exits_unknown =
			true;
		if (run->flow->recording)
			cell_note(cell, NOTE_HOOK);
	} else if (!run->flow->recording) {
		fwalk_flow_edge(run->flow, run->block, &cursor->state,
				cursor->return_point, EDGE_JUMP);
	} else {
		cell_note(cell, NOTE_RETURN_POINT);
		if (!(cell->notes & NOTE_NAMED))
			fwalk_entries_join(run->survey, cursor->return_point);
		/* The rule there is too late if the callee pops. */
		if (cursor->return_point == cursor->pc || !old_sp ||
		    state->reg[ISA_SP] != old_sp)
			fwalk_record_call_before(run, cell);
	}
}

void fwalk_run_call(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	uint64_t callee = (uint64_t)value_number(cursor->destination);
	value sp = cursor->state.reg[ISA_SP];
	unsigned int pop = POP_UNKNOWN;
	enum edge edge = EDGE_RETURN;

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
	else if (return_from_millicode(run))
		edge = EDGE_BRANCH; /* it was seen to come back */
	else
		return_from_function(run, POP_UNKNOWN);
	run->flow->seen.exits_unknown |= !fwalk_state_has_rule(&cursor->state);
	if (cursor->linked_by_hand)
		return_by_hand(run, sp);
	else if (pop != POP_NEVER || run->flow->named)
		fwalk_run_resume(run, edge);
}
