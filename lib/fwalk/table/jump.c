/* Follows a jump: within the function, into another, or back to the caller. */
#include "run.h"

#define FAR_JUMP 1024

static bool can_tail_call(const struct run *run)
{
	const struct state *state = &run->cursor.state;

	for (unsigned int i = 0; i < run->survey->carried_count; i++) {
		unsigned int reg = run->survey->carried[i];

		if (state->reg[reg] != value_at_entry(reg) &&
		    fwalk_state_holds(state, reg))
			return false;
	}
	return state_is_frameless(state);
}

/* Does a jump into a function's body bring a register that it has yet to restore? */
static bool rejoins_body(const struct run *run, uint64_t to)
{
	const struct cell *cell = survey_cell(run->survey, to);

	if (!(cell->notes & NOTE_NAMED) ||
	    cell->marks & (MARK_FUNCTION | MARK_CALLED))
		return false;
	for (unsigned int i = 0; i < run->survey->carried_count; i++) {
		unsigned int reg = run->survey->carried[i];

		if (ISA_PRESERVED & REG_BIT(reg) &&
		    run->cursor.state.reg[reg] != value_at_entry(reg))
			return true;
	}
	return false;
}

/* Does the CFI confirm the sp that the state has at the instruction in hand? */
static bool cfi_confirms_sp(const struct run *run)
{
	const struct block *foreign = run->block->foreign;
	uint64_t at = run->thunk_via == NO_REG ? run->at : run->thunk_from;
	struct rule cfi;

	return !(foreign && foreign->is_guess) &&
	       fwalk_cfi_direct(run->survey, at, &cfi) &&
	       fwalk_cfi_agrees(&run->cursor.state, &cfi);
}

/* Was the latest assumption on the way here that of a gap's frame? */
static bool is_in_gap(const struct run *run)
{
	return run->block->blame && run->block->blame->assumption == ASSUME_GAP;
}

/*
 * A function may move sp for its caller, as when it pops its arguments. Code that
 * we have only guessed our way into is likelier to have another frame than we think,
 * unless it has found its return address in that frame, or the CFI agrees.
 */
static bool may_move_sp(const struct run *run)
{
	const struct block *blame = run->block->blame;
	const struct block *foreign = run->block->foreign;

	if (cfi_confirms_sp(run) ||
	    (blame && !state_link_intact(&blame->state) &&
	     state_link_intact(&run->cursor.state) &&
	     !(foreign && foreign->is_guess)))
		return run->flow->start.rank >= RANK_SYMBOL;
	if (run->flow->named)
		return run->cursor.state.rank >= RANK_SYMBOL;
	return run->flow->start.rank >= RANK_SYMBOL && !is_in_gap(run);
}

static bool has_popped_too_much(const struct run *run)
{
	const struct state *state = &run->cursor.state;

	return state_on_stack(state, ISA_SP) &&
	       value_number(state->reg[ISA_SP]) > 0 &&
	       (!may_move_sp(run) ||
		!(fwalk_state_has_rule(state) || cfi_confirms_sp(run)));
}

/* Has an epilogue loaded the link register from a slot that does not hold it? */
static bool has_missed_link(const struct run *run)
{
	const struct state *state = &run->cursor.state;
	unsigned int kind = value_kind(state->reg[ISA_RA]);

	return run->cursor.raised_sp && state->link == ISA_RA &&
	       (kind == OTHER_SLOT ||
		(kind == ENTRY && !state_link_intact(state))) &&
	       !(state->flags & STATE_LINK_REPLACED);
}

static void contradict_sp(const struct run *run)
{
	run->flow->seen.wrong_sp = true;
	run_contradict(run);
}

static void note_pop(struct findings *seen, unsigned int pop)
{
	if (pop != POP_UNKNOWN)
		seen->pop = !seen->pop || seen->pop == pop ? pop : POP_VARIES;
}

/* The function gives control back, itself or through a tail call. */
static void note_exit(const struct run *run)
{
	struct findings *seen = &run->flow->seen;

	seen->returns = true;
	if (run->cursor.state.flags & STATE_SWITCHED)
		seen->confirmed_switch = true;
}

static void tail_call(struct run *run, uint64_t to)
{
	const struct cell *callee = survey_cell(run->survey, to);
	struct flow *flow = run->flow;

	if (callee->notes & NOTE_NO_ENTRY &&
	    (flow->start.rank == RANK_POINTER || is_in_gap(run)))
		run_contradict(run);
	if (callee->pop != POP_NEVER) {
		note_exit(run);
		note_pop(&flow->seen, callee->pop);
	}
	flow->seen.uses_link = true;
	fwalk_run_add_entry(run, to, run->cursor.state.link, false);
	run_report(run, WAY_TAIL, to, flow->entry);
	run_report(run, WAY_TAIL_TO, flow->entry, to);
}

/*
 * With no symbols, a jump to code that nothing calls may still be a tail call.
 * Either reading is sound, but a function that many share is best followed once.
 */
static bool looks_like_tail_call(const struct run *run, uint64_t to)
{
	const struct flow *flow = run->flow;

	if (flow->named || to == run->cursor.pc || to == flow->entry)
		return false;
	if (run->cursor.raised_sp || run->cursor.state.slot_count ||
	    survey_cell(run->survey, to)->notes & NOTE_TAIL_CALLED)
		return true;
	/* A guess must go on, to meet what proves it right or wrong. */
	return flow->start.rank > RANK_POINTER &&
	       (to < flow->entry || to > run->at + FAR_JUMP);
}

/*
 * Code that only a pointer leads to is no function if it jumps, with no frame, to
 * where one has been found in place.
 */
static bool is_label_of_other(const struct run *run, uint64_t to)
{
	const struct cell *cell = survey_cell(run->survey, to);
	struct rule rule = fwalk_shapes_rule(run->survey, cell->derived);

	return run->flow->start.rank == RANK_POINTER && !run->flow->recording &&
	       state_is_frameless(&run->cursor.state) &&
	       rule.kind >= RULE_EXPRESSION && !rule_is_entry(&rule);
}

/* A jump that has just given up its frame arrives with that of the label's function. */
static bool is_non_local_goto(const struct run *run, uint64_t to)
{
	return run->cursor.moved_sp &&
	       !fwalk_state_has_base(&run->cursor.state) &&
	       !(survey_cell(run->survey, to)->marks & MARK_BOUNDARY);
}

void fwalk_run_go(struct run *run, uint64_t to, enum way way, enum edge edge)
{
	struct flow *flow = run->flow;
	bool outside;

	if (has_popped_too_much(run))
		contradict_sp(run);
	/* A dead path may run off a cold part that lies just before its function. */
	if (!survey_covers(run->survey, to) ||
	    (way == WAY_FALL && to == flow->entry &&
	     !state_is_frameless(&run->cursor.state)))
		return;
	if (way == WAY_JUMP && is_label_of_other(run, to))
		run_contradict(run);
	outside = flow_is_outside(flow, to);
	flow->seen.leaves_by_jump |= outside;
	if (outside && is_non_local_goto(run, to))
		return;
	if (outside && edge == EDGE_JUMP && has_missed_link(run) &&
	    !(survey_cell(run->survey, to)->marks & MARK_FRAGMENT))
		contradict_sp(run);
	if (flow->recording && way == WAY_JUMP && !flow->named && !outside &&
	    !state_is_frameless(&run->cursor.state) &&
	    survey_cell(run->survey, to)->notes & NOTE_TAKEN)
		fwalk_entries_join(run->survey, to);
	if ((outside || (way == WAY_JUMP && looks_like_tail_call(run, to))) &&
	    can_tail_call(run) && !rejoins_body(run, to))
		tail_call(run, to);
	else if (!flow->recording)
		fwalk_flow_edge(flow, run->block, &run->cursor.state, to, edge);
	else if (outside && !flow_is_outside(flow, run->at))
		run_report(run, WAY_TAIL, to, flow->entry);
	else
		run_report(run, way, to, 0);
}

/*
 * A signal handler may make the interrupted code call a function: it pushes the
 * link register and puts the pc there. Such a function pops that word back into
 * the link register, and so returns through another.
 */
static bool note_resumption(const struct run *run, int64_t popped)
{
	const struct cursor *cursor = &run->cursor;
	value link = cursor->state.reg[ISA_RA];

	if (value_kind(link) != OTHER_SLOT || value_number(link) < 0 ||
	    value_number(link) >= popped + ISA_CFA_BIAS || popped <= 0)
		return false;
	run->flow->seen.resumes_by = cursor->insn.via;
	run->flow->seen.saved_link = (int32_t)value_number(link);
	return true;
}

static bool may_return_with(const struct run *run, int64_t popped)
{
	struct flow *flow = run->flow;

	/* After a call, too low an sp means that the callee has popped. */
	if (popped < 0 && run->block->blame)
		return false;
	/* This is a label, or else a function whose callers must beware. */
	if (flow->start.rank == RANK_POINTER && !flow->may_be_label &&
	    !flow->survey->pointers_may_pop)
		flow->survey->pointers_may_pop = flow->survey->must_repeat =
			true;
	return may_move_sp(run);
}

static void take_return(struct run *run)
{
	const struct state *state = &run->cursor.state;
	int64_t popped = value_number(state->reg[ISA_SP]);
	uint64_t pop = POP_NOTHING + (uint64_t)(popped / 8);

	run_report(run, WAY_RETURN, run->flow->entry, 0);
	note_exit(run);
	run->flow->seen.uses_link |= state_sp_intact(state);
	/* A label may find the link register intact, but not a frame that fits. */
	if (!state_on_stack(state, ISA_SP) && !run->flow->seen.uses_link &&
	    run->flow->start.rank == RANK_POINTER)
		run_contradict(run);
	if (state->link != ISA_RA || !state_on_stack(state, ISA_SP))
		return;
	if (popped && !note_resumption(run, popped) &&
	    !may_return_with(run, popped)) {
		contradict_sp(run);
		return;
	}
	note_pop(&run->flow->seen,
		 popped % 8 || pop <= POP_NEVER || pop > POP_MASK ?
			 POP_VARIES :
			 (unsigned int)pop);
}

/* A gap's likeliest frame has been refuted, and this one leads nowhere. */
static bool is_failed_retry(const struct run *run)
{
	return is_in_gap(run) && run->block->blame->gap_tries &&
	       !fwalk_state_has_rule(&run->cursor.state) &&
	       !survey_cell(run->survey, run->at)->cfi;
}

/*
 * A tail call through a variable leads at first to the address that the file has
 * there. So a PLT's stub leads to the code that binds it, which has no symbol.
 */
static void add_first_callee(const struct run *run)
{
	uint64_t to;

	if (run->loaded != NO_REG && run->loaded == run->cursor.insn.via &&
	    value_kind(run->loaded_from) == CONSTANT &&
	    region_read(&run->survey->program->data,
			(uint64_t)value_number(run->loaded_from), 8, &to) &&
	    survey_covers(run->survey, to) &&
	    !(survey_cell(run->survey, to)->notes & NOTE_NAMED))
		fwalk_run_add_entry(run, to, run->cursor.state.link, false);
}

static void jump_indirectly(struct run *run)
{
	const struct state *state = &run->cursor.state;
	struct findings *seen = &run->flow->seen;
	unsigned int kind = value_kind(run->cursor.destination);
	bool wild = !(kind & ELEMENT) || !fwalk_run_table(run);
	bool may_leave = wild && can_tail_call(run);

	if (kind == STALE_LINK)
		fwalk_flow_contradict_link(run->flow, run->block);
	else if (has_popped_too_much(run) ||
		 ((kind == OTHER_SLOT || kind == ENTRY) &&
		  has_missed_link(run)))
		contradict_sp(run);
	else if ((kind == ENTRY && !may_leave) || is_failed_retry(run))
		run_contradict(run);
	if (!fwalk_state_has_base(state) && !(state->flags & STATE_CFI_CURRENT))
		seen->leaves_stack = true;
	/* Unless it is like longjmp, its caller may be resumed from a part unseen. */
	seen->may_resume |=
		state->side_origin ||
		(wild && (seen->uses_link || fwalk_state_has_base(state)));
	seen->exits_unknown |= !fwalk_state_has_rule(state);
	seen->leaves_by_jump |= may_leave;
	if (may_leave) {
		note_exit(run);
		run_report(run, WAY_TAIL_TO, run->flow->entry, NOWHERE);
		add_first_callee(run);
	}
	if (seen->wild)
		run_report(run, WAY_WILD_JUMP, run->flow->entry, 0);
	if (run->flow->recording)
		return;
	fwalk_run_note_frame(run, wild);
	if (wild && !may_leave && fwalk_state_has_rule(state))
		seen->wild = true;
	seen->adds_to_label |=
		kind == INDEXED && !may_leave &&
		survey_covers(run->survey,
			      (uint64_t)value_number(run->cursor.destination));
}

/* The state is needed again, for the way past the branch. */
static __attribute__((noinline)) void call_by_branch(struct run *run)
{
	struct state before;

	fwalk_state_copy(&before, &run->cursor.state);
	fwalk_run_call(run);
	fwalk_state_copy(&run->cursor.state, &before);
}

static void take_jump(struct run *run)
{
	const struct cursor *cursor = &run->cursor;

	if (cursor->linked_by_hand)
		call_by_branch(run);
	else if (cursor_returns(cursor))
		take_return(run);
	else if (value_kind(cursor->destination) != CONSTANT)
		jump_indirectly(run);
	else if (!fwalk_run_thunk(run))
		fwalk_run_go(run, (uint64_t)value_number(cursor->destination),
			     WAY_JUMP,
			     cursor->insn.when == WHEN_ALWAYS ? EDGE_JUMP :
								EDGE_BRANCH);
}

void fwalk_run_jump(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	unsigned int when = cursor->insn.when;
	uint64_t to = (uint64_t)value_number(cursor->destination);
	bool direct = value_kind(cursor->destination) == CONSTANT;

	if (when != WHEN_ALWAYS)
		fwalk_cursor_assume(cursor, when);
	/* A loop that probes the stack may reach its mark in the first round. */
	if (when & WHEN_EQUAL || !cursor->compared || !cursor->compared_sp ||
	    value_kind(cursor->left) != STACK || cursor->left != cursor->right)
		take_jump(run);
	/* A loop that has just split this block will be run again as its own. */
	if (when == WHEN_ALWAYS || (run->block->queued && direct &&
				    to > run->block->address && to <= run->at))
		return;

	fwalk_cursor_assume(cursor, ~when);
	/* A loop that probes the stack ends when sp has come down to its mark. */
	if (direct && to == run->block->address && cursor->compared &&
	    cursor->compared_sp && !(when & WHEN_EQUAL) &&
	    value_kind(cursor->right) == STACK)
		state_write(&cursor->state, ISA_SP, cursor->right);
	fwalk_run_go(run, cursor->pc, WAY_FALL, EDGE_BRANCH);
}
