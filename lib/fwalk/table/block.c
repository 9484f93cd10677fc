/* Runs the instructions of one block. */
#include "extent.h"
#include "run.h"

void fwalk_run_add_entry(const struct run *run, uint64_t address,
			 unsigned int link, bool called)
{
	const struct cell *cell = survey_cell(run->survey, address);

	/* A gap may be data that only looks like a call into some function. */
	if (run->flow->recording &&
	    (run->cursor.state.rank != RANK_GAP || !run->flow->named ||
	     cell->marks & MARK_FUNCTION || !(cell->notes & NOTE_NAMED)))
		fwalk_entries_add(run->survey, address, link, called);
}

void fwalk_run_resume(struct run *run, enum edge edge)
{
	if (!run->flow->recording && survey_covers(run->survey, run->cursor.pc))
		fwalk_flow_edge(run->flow, run->block, &run->cursor.state,
				run->cursor.pc, edge);
}

static void run_system_call(struct run *run)
{
	if (run->flow->recording)
		survey_cell(run->survey, run->cursor.pc)->follows_system_call =
			true;
	fwalk_run_resume(run, EDGE_RETURN);
}

/* A prologue saves the link register, so that must hold the return address. */
static void check_saved_link(struct run *run)
{
	const struct cursor *cursor = &run->cursor;
	const struct insn *insn = &cursor->insn;
	value link = cursor->state.reg[ISA_RA];

	/* Before a call to a hook, it may be saved in another register. */
	if (link == LINK_OF_CALLEE && !run->flow->named &&
	    insn_adds(insn, ISA_RA))
		fwalk_flow_contradict_link(run->flow, run->block);
	if (insn->op != OP_PUSH &&
	    (insn->op != OP_STORE || !insn_moves(insn, ISA_RA)))
		return;
	if (link == LINK_OF_CALLEE ||
	    (link == LINK_OF_UNKNOWN &&
	     (cursor->moved_sp || insn->op == OP_PUSH ||
	      insn_moves(insn, ISA_SP))))
		fwalk_flow_contradict_link(run->flow, run->block);
	else if (link == value_at_entry(ISA_RA))
		run->flow->seen.uses_link = true;
}

/* Reports the effects that the skid policy cannot decode from the instruction. */
static void report_effects(const struct run *run, value old_sp)
{
	const struct insn *insn = &run->cursor.insn;
	value sp = run->cursor.state.reg[ISA_SP];
	value result = state_read(&run->cursor.state, insn->reg);

	if (sp != old_sp && value_kind(sp) == STACK &&
	    value_kind(old_sp) == STACK &&
	    (insn->op != OP_ADD || insn->a != ISA_SP || insn->b != NO_REG))
		run_report(run, WAY_SP, run->at,
			   (uint64_t)(value_number(sp) - value_number(old_sp)));
	if (insn->op == OP_ADD && value_kind(result) == CONSTANT &&
	    survey_covers(run->survey, (uint64_t)value_number(result)))
		run_report(run, WAY_TAKEN, (uint64_t)value_number(result), 0);
}

static bool has_grown(const struct state *state, value old_sp)
{
	value sp = state->reg[ISA_SP];

	return sp != old_sp && value_kind(old_sp) == STACK &&
	       value_kind(state->reg[ISA_FP]) == STACK &&
	       (value_kind(sp) != STACK ||
		value_number(sp) < value_number(old_sp));
}

/* Only a part of a function takes sp from a register that it has not set. */
static void note_reset(struct run *run, unsigned int base)
{
	struct state *state = &run->cursor.state;

	/* A leaf may park sp in a floating-point register. */
	if (base == NO_REG || base == ISA_SP ||
	    !((ISA_PRESERVED | ~ISA_GENERAL) & REG_BIT(base)))
		return;
	if (state->reg[base] == value_at_entry(base))
		run_contradict(run);
	if (!state_on_stack(state, base))
		return;
	if (ISA_PRESERVED & REG_BIT(base))
		run->flow->seen.reset_base = (uint8_t)base;
	state_set_flag(state, STATE_SP_RESET, true);
	state->frame_changed = true;
}

static void note_effects(struct run *run, value old_sp)
{
	const struct cursor *cursor = &run->cursor;
	const struct insn *insn = &cursor->insn;
	struct findings *seen = &run->flow->seen;

	if (cursor->state.reg[ISA_SP] != old_sp) {
		seen->grows |= has_grown(&cursor->state, old_sp);
		seen->resets_sp |= insn->a != ISA_SP;
	}
	if (insn->op == OP_ADD && insn->reg == ISA_SP)
		note_reset(run, insn->a == NO_REG ? insn->b : insn->a);
	seen->assumed_switch |= cursor->switched;
	if (!run->flow->recording)
		return;
	if (cursor_made_address(cursor)) {
		uint64_t address =
			(uint64_t)value_number(cursor->state.reg[insn->reg]);

		fwalk_entries_take(run->survey, address);
		fwalk_data_take(run->survey, address);
	}
	if (run->survey->observe)
		report_effects(run, old_sp);
}

static void note_load(struct run *run)
{
	const struct insn *insn = &run->cursor.insn;

	if (insn->flow == FLOW_JUMP)
		return;
	run->loaded = insn->op == OP_LOAD ? insn->reg : NO_REG;
	if (run->loaded != NO_REG)
		run->loaded_from = fwalk_state_sum(&run->cursor.state, insn->a,
						   insn->b, insn->imm);
}

/* Runs one instruction. Returns false if the block ends with it. */
static bool step(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	struct flow *flow = run->flow;
	value old_sp;

	run->at = cursor->pc;
	survey_cell(run->survey, run->at)->block =
		(uint16_t)(flow_block(flow, 0) - run->block);
	fwalk_cfi_consult(&cursor->state, run->survey, run->at);
	fwalk_cursor_fetch(cursor, run->survey);
	if (cursor->insn.flow == FLOW_JUMP)
		fwalk_run_spot_call(run);
	check_saved_link(run);
	if (flow->recording) {
		fwalk_record(run);
		note_load(run);
	} else if (fwalk_cursor_saves_context(cursor) ||
		   cursor->insn.flow == FLOW_INVALID) {
		fwalk_run_note_frame(run, true);
	}
	old_sp = cursor->state.reg[ISA_SP];
	fwalk_cursor_execute(cursor, run->survey);
	run->block->end = cursor->pc;
	note_effects(run, old_sp);

	if (cursor->insn.flow == FLOW_JUMP)
		fwalk_run_jump(run);
	else if (cursor->insn.flow == FLOW_CALL)
		fwalk_run_call(run);
	else if (cursor->insn.flow == FLOW_SYSTEM)
		run_system_call(run);
	if (cursor->insn.flow != FLOW_NEXT ||
	    !survey_covers(run->survey, cursor->pc))
		return false;
	if (survey_cell(run->survey, cursor->pc)->marks & MARK_BOUNDARY ||
	    fwalk_flow_find(flow, cursor->pc)) {
		fwalk_run_go(run, cursor->pc, WAY_FALL, EDGE_BRANCH);
		return false;
	}
	run_report(run, WAY_FALL, cursor->pc, 0);
	return survey_spend(run->survey, 1);
}

/*
 * With no symbols, of two calls in a row it may be the first that never returns,
 * though only the return from the second has been refuted.
 */
static bool may_be_past_end(const struct flow *flow, const struct block *block)
{
	const struct block *next = fwalk_flow_find(flow, block->end);

	return !flow->named && block->assumption == ASSUME_RETURN && next &&
	       next->refuted & ASSUME_RETURN;
}

/* Has the way here run on from a call that never returns, into a function? */
static bool is_past_end(const struct flow *flow, const struct block *block)
{
	const struct block *blame = block->blame;

	if (!blame || blame->assumption != ASSUME_RETURN)
		return false;
	return survey_cell(flow->survey, blame->address)->marks & MARK_CALLED ||
	       (may_be_past_end(flow, block) &&
		fwalk_extent_is_prologue(flow, block->address));
}

void fwalk_block_run(struct flow *flow, struct block *block)
{
	struct run run;

	if (flow->recording && is_past_end(flow, block))
		return;
	run.flow = flow;
	run.survey = flow->survey;
	run.block = block;
	run.rule = 0;
	run.thunk_via = run.loaded = NO_REG;
	flow->seen.leaves_by_jump |= flow_is_outside(flow, block->address);
	run.at = block->address;
	fwalk_cursor_start(&run.cursor, &block->state, block->address,
			   flow->may_switch);
	if (flow->recording && block->foreign == block &&
	    block->state.link != NO_REG)
		fwalk_entries_join(run.survey, block->address);
	if (flow->recording && may_be_past_end(flow, block))
		run.cursor.state.rank = RANK_LABEL;
	if (flow->seen.wild)
		run_report(&run, WAY_WILD_TARGET, block->address, flow->entry);
	while (step(&run))
		;
}
