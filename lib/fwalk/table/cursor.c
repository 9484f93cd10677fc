/* Carries a state across instructions and comparisons. */
#include "cursor.h"

void fwalk_cursor_start(struct cursor *cursor, const struct state *state,
			uint64_t pc, bool may_switch)
{
	fwalk_state_copy(&cursor->state, state);
	cursor->pc = pc;
	cursor->compared = false;
	cursor->moved_sp = cursor->raised_sp = cursor->set_link = false;
	cursor->saved_sp = UNKNOWN;
	cursor->may_switch = may_switch;
	cursor->switched = false;
}

/* Code learns its own address by "calling" what follows. That is a jump. */
static bool reads_pc(const struct insn *insn, uint64_t next,
		     const struct survey *survey)
{
	return insn->via == NO_REG && survey_covers(survey, insn->target) &&
	       /* With no symbols, that may be a call to the next function. */
	       ((insn->target == next &&
		 survey_cell(survey, next)->notes & NOTE_NAMED) ||
		insn->may_skip_data) &&
	       !(survey_cell(survey, insn->target)->marks &
		 (MARK_FUNCTION | MARK_LABEL));
}

/* s390x's EXECUTE may carry out a jump that lies elsewhere. */
void fwalk_decode_executed(struct insn *insn, const struct state *state,
			   const struct survey *survey)
{
	value at = fwalk_state_sum(state, insn->a, insn->b, insn->imm);
	struct insn target;

	if (value_kind(at) != CONSTANT)
		return;
	survey_decode(survey, &target, (uint64_t)value_number(at));
	if (target.flow != FLOW_JUMP && target.flow != FLOW_CALL)
		return;
	target.length = insn->length;
	target.is_executed = true;
	*insn = target;
}

void fwalk_cursor_fetch(struct cursor *cursor, const struct survey *survey)
{
	struct insn *insn = &cursor->insn;

	survey_decode(survey, insn, cursor->pc);
	if (insn->executes)
		fwalk_decode_executed(insn, &cursor->state, survey);
	if (insn->flow != FLOW_JUMP && insn->flow != FLOW_CALL)
		return;
	cursor->return_point = cursor->pc + insn->length;
	cursor->linked_by_hand = false;
	if (insn->flow == FLOW_CALL &&
	    reads_pc(insn, cursor->return_point, survey)) {
		insn->flow = FLOW_JUMP;
		insn_operate(insn, OP_ADD, insn->link, NO_REG, NO_REG,
			     (int64_t)cursor->return_point);
	}
	cursor->destination = fwalk_state_destination(&cursor->state, insn);
	/* Such a call starts a new stack, rather than resumes an old one. */
	if (cursor->switched && insn->flow == FLOW_CALL &&
	    value_kind(cursor->destination) != CONSTANT)
		state_write(&cursor->state, ISA_SP, UNKNOWN);
}

bool fwalk_cursor_saves_context(const struct cursor *cursor)
{
	const struct insn *insn = &cursor->insn;

	return insn->op == OP_STORE && insn_moves(insn, ISA_SP) &&
	       value_kind(cursor->state.reg[ISA_SP]) == STACK &&
	       insn->a != ISA_SP &&
	       value_kind(state_read(&cursor->state, insn->a)) != STACK;
}

/*
 * Code that saves its sp, takes another and runs on may have resumed a coroutine
 * that stopped at this very place. Then the frame there has the shape of this one.
 * That is assumed only once nothing leads to the old frame any more.
 */
static void follow_switch(struct cursor *cursor, value old_sp)
{
	struct state *state = &cursor->state;

	if (cursor->insn.op != OP_STORE && insn_moves(&cursor->insn, ISA_SP) &&
	    (old_sp != cursor->saved_sp || state->reg[ISA_SP] != UNKNOWN)) {
		cursor->saved_sp = UNKNOWN;
	} else if (state->reg[ISA_SP] == UNKNOWN &&
		   !fwalk_state_has_rule(state)) {
		state_write(state, ISA_SP, cursor->saved_sp);
		if (!state->reg[ISA_FP] &&
		    value_kind(cursor->saved_fp) == STACK)
			state_write(state, ISA_FP, cursor->saved_fp);
		state_set_flag(state, STATE_SWITCHED, true);
		cursor->saved_sp = UNKNOWN;
		cursor->switched = true;
	}
}

/* `sp` and `address`, the instruction's operand, are from before it ran. */
static void note_new_sp(struct cursor *cursor, value sp, value address)
{
	const struct insn *insn = &cursor->insn;
	value now = cursor->state.reg[ISA_SP];

	cursor->moved_sp = true;
	if (insn->op == OP_LOAD ?
		    value_kind(address) == STACK :
		    value_kind(now) == STACK && value_kind(sp) == STACK &&
			    value_number(now) > value_number(sp))
		cursor->raised_sp = true;
	/* It has gone back to the stack that it left, or on to a third. */
	if (insn->a != ISA_SP && value_kind(address) != STACK)
		state_set_flag(&cursor->state, STATE_SWITCHED, false);
}

static void note_comparison(struct cursor *cursor)
{
	const struct insn *insn = &cursor->insn;

	cursor->compared = true;
	cursor->compared_signed = insn->is_signed;
	cursor->compared_sp = insn->a == ISA_SP && cursor->moved_sp;
	cursor->left = state_read(&cursor->state, insn->a);
	cursor->state.checked = value_kind(cursor->left) == CONSTANT ? insn->b :
								       insn->a;
	cursor->right =
		fwalk_state_sum(&cursor->state, insn->b, NO_REG, insn->imm);
}

/* Has a small constant, such as a mask, replaced the value that was checked? */
static bool starts_new_index(const struct cursor *cursor)
{
	const struct insn *insn = &cursor->insn;

	return insn->op == OP_ADD && insn->reg == cursor->state.checked &&
	       insn->a == NO_REG && insn->b == NO_REG && insn->imm <= UINT8_MAX;
}

void fwalk_cursor_execute(struct cursor *cursor, const struct survey *survey)
{
	const struct insn *insn = &cursor->insn;
	struct state *state = &cursor->state;
	uint32_t written = insn_written(insn);
	value old_sp = state->reg[ISA_SP], operand = state_read(state, insn->a);
	rule_id cfi = survey_cell(survey, cursor->pc)->cfi;
	unsigned int flags = state->flags;

	if (cursor->may_switch && fwalk_cursor_saves_context(cursor)) {
		cursor->saved_sp = old_sp;
		cursor->saved_fp = state->reg[ISA_FP];
	}
	if (insn->op == OP_COMPARE)
		note_comparison(cursor);
	else if (!insn->keeps_cc)
		cursor->compared = false;
	fwalk_state_execute(state, insn, survey->program);
	if (state->flags & ~flags & STATE_LINK_REPLACED)
		fwalk_cfi_find_link(state, survey, cursor->pc,
				    fwalk_state_sum(state, insn->a, insn->b,
						    insn->imm),
				    (unsigned int)insn->size * insn->count);
	cursor->pc += insn->length;

	if (state->limit && starts_new_index(cursor))
		state->limit = 0;
	if (written & REG_BIT(survey->shapes[cfi % ID_SHAPES].base))
		state_set_flag(state, STATE_CFI_CURRENT, false);
	if (written & REG_BIT(ISA_SP))
		note_new_sp(cursor, old_sp, operand);
	if (written & REG_BIT(ISA_RA))
		cursor->set_link = cursor_made_address(cursor);
	/* CFI that changes at a new sp says what that is. */
	if (written & REG_BIT(ISA_SP) && !state->reg[ISA_SP] &&
	    survey_cell(survey, cursor->pc)->cfi != cfi)
		cursor->saved_sp = UNKNOWN;
	if (cursor->saved_sp)
		follow_switch(cursor, old_sp);
}

void fwalk_cursor_assume(struct cursor *cursor, unsigned int outcomes)
{
	bool bound_is_right = value_kind(cursor->right) == CONSTANT;
	value bound = bound_is_right ? cursor->right : cursor->left;

	cursor->state.limit = 0;
	if (cursor->compared && !cursor->compared_signed &&
	    value_kind(bound) == CONSTANT &&
	    !(outcomes & (bound_is_right ? WHEN_HIGH : WHEN_LOW)))
		cursor->state.limit = (uint32_t)value_number(bound) +
				      !!(outcomes & WHEN_EQUAL);
}
