/* Writes the rule of each instruction, once its function's states are final. */
#include "run.h"

/*
 * The targets of a wild jump never saw its state. If the function moves sp
 * between such jumps, as alloca does, then sp may not be where a target's state
 * has it, and only the frame pointer or its like can be relied on.
 */
static unsigned int find_fixed_base(const struct flow *flow)
{
	if (flow->seen.grows)
		return ISA_FP;
	for (unsigned int i = 0; i < flow->jump_frame_count; i++) {
		const struct jump_frame *frame = &flow->jump_frames[i];
		unsigned int base =
			fwalk_shapes_rule(flow->survey, frame->rule).base;

		if (frame->rule && base != ISA_SP)
			return base;
	}
	return NO_REG;
}

void fwalk_record_prepare(struct flow *flow)
{
	flow->recording = true;
	flow->fixed_base = flow->seen.wild ? (uint8_t)find_fixed_base(flow) :
					     NO_REG;
	/* Code that will reset sp may have ways in, unseen, that bring any sp. */
	if (flow->fixed_base == NO_REG &&
	    (flow->seen.wild || flow->seen.leaves_by_jump || !flow->named))
		flow->fixed_base = flow->seen.reset_base;
}

/* The rule of a state in which the register `hidden` is not to be used. */
static struct rule rule_without(const struct flow *flow,
				const struct state *state, unsigned int hidden,
				bool cautious)
{
	bool distrust_sp = value_kind(state_read(state, flow->fixed_base)) ==
				   STACK &&
			   !(state->flags & STATE_SP_RESET);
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

	fwalk_shapes_want(flow->survey, &rule);
	return rule;
}

static bool thunk_returns(const struct run *run)
{
	const struct state *state = &run->cursor.state;

	return run->thunk_via != NO_REG &&
	       state->reg[run->thunk_via] == value_make(ENTRY, state->link);
}

static int16_t thunk_use(const struct run *run)
{
	const struct state *state = &run->cursor.state;

	if (thunk_returns(run))
		return state->reg[ISA_RA] == state->reg[run->thunk_via] ?
			       THUNK_RETURNS :
			       THUNK_RETURNS | THUNK_OTHER_LINK;
	return run->thunk_via != NO_REG && !state_is_frameless(state) ?
		       THUNK_JUMPS :
		       0;
}

/* Such a thunk may also serve jumps that we have not seen, with any frame. */
static bool is_called_thunk(const struct run *run)
{
	const struct insn *insn = &run->cursor.insn;

	return run->at == run->flow->entry && insn->is_executed &&
	       insn->flow == FLOW_JUMP && insn->when == WHEN_ALWAYS &&
	       insn->via != NO_REG && insn->index == NO_REG && !insn->target &&
	       !cursor_returns(&run->cursor);
}

/*
 * Millicode returns with sp moved, by an amount that varies, and a thunk is reached
 * with any frame. At those jumps a walk goes on from where the jump leads.
 */
static enum rule_kind jump_kind(const struct run *run)
{
	const struct cursor *cursor = &run->cursor;
	const struct state *state = &cursor->state;

	if (thunk_returns(run))
		return run->thunk_via == ISA_RA && state->link == ISA_RA ?
			       RULE_NONE :
			       RULE_RESUME;
	if (run->thunk_via != NO_REG || is_called_thunk(run))
		return fwalk_state_has_rule(state) &&
				       (!state_is_frameless(state) ||
					cursor->insn.is_executed) ?
			       RULE_FORWARD :
			       RULE_NONE;
	if (cursor_returns(cursor) && !state_sp_intact(state) &&
	    (state->link != ISA_RA || !state_on_stack(state, ISA_SP)) &&
	    cursor->insn.when == WHEN_ALWAYS && cursor->insn.via != NO_REG &&
	    cursor->insn.op != OP_POP)
		return RULE_RESUME;
	return RULE_NONE;
}

static rule_id rule_from_code(struct run *run)
{
	const struct flow *flow = run->flow;
	struct cursor *cursor = &run->cursor;
	struct rule rule;

	if (jump_kind(run))
		rule = (struct rule){ .kind = jump_kind(run),
				      .link = thunk_use(run),
				      .ra = place_in_register(
					      run->thunk_via != NO_REG ?
						      run->thunk_via :
						      cursor->insn.via) };
	else if (cursor->insn.flow == FLOW_CALL)
		rule = call_rule(flow, cursor);
	else if (cursor->state.frame_changed)
		rule = rule_without(flow, &cursor->state, NO_REG,
				    flow->seen.wild &&
					    run->thunk_via == NO_REG);
	else
		return run->rule;
	cursor->state.frame_changed = false;
	run->rule = fwalk_shapes_intern(run->survey, &rule);
	return run->rule;
}

/* Does the CFI find a register that a rule from the code has lost? */
static bool knows_more(const struct run *run, const struct rule *cfi,
		       rule_id id)
{
	struct rule rule = fwalk_shapes_rule(run->survey, id);

	if (rule.kind < RULE_EXPRESSION ||
	    (cfi->kind != RULE_EXPRESSION && rule.kind != RULE_INDIRECT &&
	     !fwalk_cfi_agrees(&run->cursor.state, cfi)))
		return false;
	for (unsigned int i = 0; i < run->survey->carried_count; i++) {
		if (!rule.carried[i] &&
		    run->survey->carried[i] != run->cursor.state.link &&
		    ISA_PRESERVED & REG_BIT(run->survey->carried[i]) &&
		    (cfi->carried[i] || cfi->kind == RULE_EXPRESSION))
			return true;
	}
	return false;
}

/*
 * The CFI's rule stands in for the code's, `id`, where that has lost something.
 * But in a function that jumps away with another sp, such as longjmp, it goes on
 * describing a frame that is gone.
 */
static rule_id consult_cfi(const struct run *run, rule_id id, rule_id cfi)
{
	struct rule rule;

	if (!cfi || (id && run->survey->carried_count == 1 &&
		     run->survey->shapes[id % ID_SHAPES].carried[0]))
		return id;
	rule = fwalk_shapes_rule(run->survey, cfi);
	if (run->flow->seen.leaves_stack || run->thunk_via != NO_REG ||
	    (id && !knows_more(run, &rule, id)) ||
	    !fwalk_cfi_is_usable(&run->cursor.state, &rule))
		return id;
	if (run->cursor.insn.flow == FLOW_CALL)
		fwalk_shapes_want(run->survey, &rule);
	return cfi;
}

/* A call that destroys the return address has a rule only until it is made. */
static rule_id find_rule(struct run *run, rule_id cfi)
{
	rule_id id = consult_cfi(run, rule_from_code(run), cfi);
	struct rule rule;

	if (id || run->cursor.insn.flow != FLOW_CALL)
		return id;
	rule = rule_without(run->flow, &run->cursor.state, NO_REG, true);
	return fwalk_shapes_intern(run->survey, &rule);
}

/* Could the two be descriptions of one frame? */
static bool is_compatible(const struct rule *rule, const struct rule *cfi)
{
	if (rule->kind < RULE_EXPRESSION || cfi->kind < RULE_EXPRESSION)
		return false;
	if (rule->kind == RULE_EXPRESSION || rule->kind == RULE_INDIRECT ||
	    cfi->kind == RULE_EXPRESSION || cfi->kind == RULE_INDIRECT ||
	    rule->base != cfi->base)
		return !rule_is_entry(cfi);
	return rule->offset == cfi->offset &&
	       (rule->ra == cfi->ra || place_register_bit(rule->ra) ||
		place_register_bit(cfi->ra));
}

static bool is_thunk(const struct rule *rule)
{
	return rule->kind == RULE_FORWARD ||
	       (rule->kind == RULE_RESUME && rule->link);
}

/*
 * The rule of a thunk that serves another way in too, or 0. One that serves returns
 * and anything else has to tell them apart at each walk.
 */
static rule_id merge_thunk(struct survey *survey, struct rule thunk,
			   const struct rule *other)
{
	if (!is_thunk(&thunk) ||
	    (!is_thunk(other) && !rule_is_direct(other->kind)))
		return 0;
	if (is_thunk(other))
		thunk.link |= other->link;
	/* A frame's rule that has its return address there is that of a return. */
	else if (other->ra == thunk.ra)
		thunk.link |= THUNK_RETURNS;
	if (thunk.link & THUNK_JUMPS && thunk.link & THUNK_OTHER_LINK)
		return 0;
	if (other->kind != thunk.kind)
		thunk.kind = RULE_FORWARD;
	return fwalk_shapes_intern(survey, &thunk);
}

/* A return that goes on from its target also serves a way in that knows sp. */
static bool resumes_like(const struct rule *rule, const struct rule *other)
{
	return rule->kind == RULE_RESUME && !rule->link &&
	       rule_is_entry(other) && rule->ra == other->ra;
}

/* What holds for code that is entered in two ways. 0 if they disagree. */
static rule_id merge(struct survey *survey, rule_id a, rule_id b,
		     rule_id stated)
{
	struct rule rule = fwalk_shapes_rule(survey, a);
	struct rule other = fwalk_shapes_rule(survey, b);
	struct rule cfi = fwalk_shapes_rule(survey, stated);

	if (a == b || resumes_like(&rule, &other))
		return a;
	if (resumes_like(&other, &rule))
		return b;
	if (rule.kind == RULE_RESUME || other.kind == RULE_RESUME ||
	    rule.kind == RULE_FORWARD || other.kind == RULE_FORWARD) {
		a = merge_thunk(survey, rule, &other);
		return a ? a : merge_thunk(survey, other, &rule);
	}
	if (is_compatible(&rule, &cfi) && is_compatible(&other, &cfi))
		return stated;
	if (!rule_is_direct(rule.kind) || !rule_is_direct(other.kind) ||
	    rule.base != other.base || rule.offset != other.offset ||
	    rule.ra != other.ra)
		return 0;
	rule.kind = RULE_FRAME;
	rule.link = 0;
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (rule.carried[i] != other.carried[i])
			rule.carried[i] = PLACE_LOST;
	}
	return fwalk_shapes_intern(survey, &rule);
}

/*
 * The surer way in wins. But a jump that is seen to bring its frame along is
 * evidence, so no other way in can overrule it. Both must then agree. With no
 * symbols, any way that has a rule and is not contradicted may be such a jump.
 */
static bool must_agree(const struct cell *cell, rule_id id, unsigned int rank,
		       bool is_shared)
{
	unsigned int least = rank < cell->rank ? rank : cell->rank;

	if (rank == cell->rank ||
	    (least >= RANK_POINTER && (is_shared || cell->notes & NOTE_SHARED)))
		return true;
	return least >= RANK_GAP && !(cell->notes & NOTE_NAMED) &&
	       (rank < cell->rank ? id : cell->derived);
}

static void write_cell(struct survey *survey, struct cell *cell, rule_id id,
		       unsigned int rank, bool is_shared)
{
	if (must_agree(cell, id, rank, is_shared))
		id = merge(survey, cell->derived, id, cell->cfi);
	else if (rank < cell->rank)
		return;
	cell->derived = id & ID_MASK;
	if (rank > cell->rank)
		cell->rank = rank & 0xf;
	if (is_shared)
		cell_note(cell, NOTE_SHARED);
}

/* A call may be injected anywhere, as in a leaf that has parked registers. */
static void want_parked(const struct run *run, rule_id id)
{
	struct survey *survey = run->survey;
	uint32_t before = survey->wanted;
	struct rule rule;

	if (!survey->has_injected && survey_kind(survey, id) != RULE_RESUME)
		return;
	rule = fwalk_shapes_rule(survey, id);
	if (!survey->has_injected && run->cursor.state.link == ISA_RA &&
	    rule.ra != place_in_register(ISA_RA))
		survey->has_injected = survey->must_repeat = true;
	fwalk_shapes_want(survey, &rule);
	survey->wanted &= before | ~ISA_GENERAL;
}

void fwalk_record(struct run *run)
{
	const struct block *foreign = run->block->foreign;
	const struct cursor *cursor = &run->cursor;
	struct cell *cell = survey_cell(run->survey, cursor->pc);
	unsigned int rank = cursor->state.rank;
	bool is_shared = foreign ? !foreign->is_guess :
				   run->thunk_via != NO_REG;
	rule_id id = find_rule(run, cell->cfi);

	run->recorded = id;
	if (ISA_GENERAL != UINT32_MAX)
		want_parked(run, id);
	if (is_shared)
		rank = RANK_POINTER;
	if (rank < RANK_CALLED &&
	    survey_kind(run->survey, cell->cfi) == RULE_END)
		run->flow->doubted = true;
	for (unsigned int i = 0; i < cursor->insn.length / 2u; i++)
		write_cell(run->survey, cell + i, id, rank, is_shared);
}

void fwalk_record_call_before(struct run *run, struct cell *return_point)
{
	if (return_point == run->survey->cells)
		return;
	cell_note(return_point, NOTE_AFTER_CALL);
	if (run->cursor.return_point != run->cursor.pc)
		write_cell(run->survey, return_point - 1, run->recorded,
			   RANK_POINTER, true);
}
