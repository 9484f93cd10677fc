/*
 * Runs one block and follows its ways out. Once the states are final, the same
 * run writes each instruction's rule and reports the ways instead.
 */
#include "flow.h"

#define MAX_TABLE_ENTRIES 65536

struct run {
	struct flow *flow;
	struct survey *survey;
	struct block *block;
	struct cursor cursor;
	uint64_t at; /* the instruction in hand */
	uint16_t number; /* of the block */
	rule_id rule; /* of the state, unless its frame has changed since */
};

static void contradict(const struct run *run)
{
	fwalk_flow_contradict(run->flow, run->block->blame);
}

static void report(const struct run *run, enum way way, uint64_t at,
		   uint64_t other)
{
	if (run->flow->recording)
		survey_report(run->survey, way, at, run->at, other);
}

static void add_entry(const struct run *run, uint64_t address,
		      unsigned int link, bool called)
{
	/* A gap may be data that only looks like a call. */
	if (run->flow->recording &&
	    (run->cursor.state.rank != RANK_GAP || !run->flow->named ||
	     survey_cell(run->survey, address)->marks & MARK_FUNCTION))
		fwalk_survey_add_entry(run->survey, address, link, called);
}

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

/* No function pops more than it pushed: this one was not entered as we think. */
static bool has_popped_too_much(const struct run *run)
{
	value sp = run->cursor.state.reg[ISA_SP];

	return value_kind(sp) == STACK && value_number(sp) > 0;
}

/* Control goes on at `to`, by a jump or by falling through. */
static void go(struct run *run, uint64_t to, enum way way)
{
	struct flow *flow = run->flow;
	bool outside;

	if (has_popped_too_much(run))
		contradict(run);
	if (!survey_covers(run->survey, to))
		return;
	outside = flow_is_outside(flow, to);
	flow->leaves_by_jump |= outside;
	if (outside && can_tail_call(run)) {
		add_entry(run, to, run->cursor.state.link, false);
		report(run, WAY_TAIL, to, flow->entry);
		report(run, WAY_TAIL_TO, flow->entry, to);
	} else if (!flow->recording) {
		fwalk_flow_edge(flow, run->block, &run->cursor.state, to,
				false);
	} else if (outside && !flow_is_outside(flow, run->at)) {
		report(run, WAY_TAIL, to, flow->entry);
	} else {
		report(run, way, to, 0);
	}
}

/* Control may come back after a call or a system call. */
static void resume(struct run *run)
{
	if (!run->flow->recording && survey_covers(run->survey, run->cursor.pc))
		fwalk_flow_edge(run->flow, run->block, &run->cursor.state,
				run->cursor.pc, true);
}

static void call(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	uint64_t callee = (uint64_t)value_number(cursor->destination);
	bool needs_rule = cursor->insn.link == ISA_RA &&
			  fwalk_state_has_rule(&cursor->state);

	if (value_kind(cursor->destination) == CONSTANT &&
	    survey_covers(run->survey, callee))
		add_entry(run, callee, cursor->insn.link, true);
	else
		callee = NOWHERE;
	report(run, WAY_CALL, cursor->pc, callee);
	fwalk_cursor_return(cursor, run->survey);
	if (needs_rule && !fwalk_state_has_rule(&cursor->state))
		contradict(run);
	resume(run);
}

/* Notes a table's address. Returns where the function's next table starts. */
static uint64_t note_table(struct flow *flow, uint64_t table)
{
	uint64_t next = UINT64_MAX;
	bool known = false;

	for (unsigned int i = 0; i < flow->table_count; i++) {
		known |= flow->tables[i] == table;
		if (flow->tables[i] > table && flow->tables[i] < next)
			next = flow->tables[i];
	}
	if (!known && flow->table_count < MAX_TABLES)
		flow->tables[flow->table_count++] = table;
	return next;
}

/*
 * Follows a jump table, for as many entries as the range check lets through or,
 * without one, as point into the function. Returns false if none does.
 */
static bool follow_table(struct run *run)
{
	value element = run->cursor.destination;
	uint64_t table = (uint64_t)value_number(element), last = NOWHERE, to;
	uint64_t end = note_table(run->flow, table);
	uint32_t limit = run->cursor.state.limit;
	unsigned int size = element & ELEMENT_32 ? 4 : 8;

	if (limit > MAX_TABLE_ENTRIES || (!limit && !run->flow->named))
		return false;
	if (limit && end - table > (uint64_t)limit * size)
		end = table + (uint64_t)limit * size;
	run->cursor.state.limit = 0;
	for (uint64_t at = table; at < end && survey_spend(run->survey, 1);
	     at += size) {
		if (!fwalk_read_constant(run->survey->program, at, size, &to))
			break;
		to = widen(to, size, element & ELEMENT_SIGNED);
		to += element & ELEMENT_RELATIVE ? table : 0;
		if (!survey_covers(run->survey, to) || to == run->flow->entry ||
		    flow_is_outside(run->flow, to)) {
			if (!limit)
				break;
		} else if (to != last) {
			go(run, to, WAY_JUMP);
			last = to;
		}
	}
	return last != NOWHERE;
}

static rule_id cautious_rule(struct survey *survey, const struct state *state)
{
	struct rule rule = fwalk_state_rule(state, survey, true);

	return fwalk_shapes_intern(survey, &rule);
}

/*
 * Remembers the frame at an indirect jump, for the gaps that it may lead to. So
 * may the resumption of a saved context, or a handler that skips a trap.
 */
static void note_jump_frame(struct run *run, bool wild)
{
	struct flow *flow = run->flow;
	const struct state *state = &run->cursor.state;
	rule_id id = cautious_rule(run->survey, state);
	struct jump_frame *frame = flow->jump_frames;
	const struct jump_frame *unused = frame + flow->jump_frame_count;
	const struct jump_frame *last = frame + MAX_JUMP_FRAMES - 1;

	if (!id)
		return;
	/* With no room for another, the last one stands for both. */
	while (frame < unused && frame->rule != id && frame < last)
		frame++;
	if (frame == unused) {
		flow->jump_frame_count++;
		fwalk_state_copy(&frame->state, state);
		frame->rule = id;
		frame->wild = wild;
		return;
	}
	fwalk_state_meet(&frame->state, state);
	frame->wild |= wild;
	if (frame->rule != id)
		frame->rule = cautious_rule(run->survey, &frame->state);
}

static void jump_indirectly(struct run *run)
{
	const struct state *state = &run->cursor.state;
	unsigned int kind = value_kind(run->cursor.destination);
	bool wild = !(kind & ELEMENT) || !follow_table(run);
	bool may_leave = wild && can_tail_call(run);

	if (kind == STALE_LINK || (kind == ENTRY && !may_leave) ||
	    has_popped_too_much(run))
		contradict(run);
	run->flow->leaves_by_jump |= may_leave;
	if (may_leave)
		report(run, WAY_TAIL_TO, run->flow->entry, NOWHERE);
	if (run->flow->wild)
		report(run, WAY_WILD_JUMP, run->flow->entry, 0);
	if (run->flow->recording)
		return;
	note_jump_frame(run, wild);
	if (wild && !may_leave && fwalk_state_has_rule(state))
		run->flow->wild = true;
}

static void take_jump(struct run *run)
{
	const struct cursor *cursor = &run->cursor;

	if (value_kind(cursor->destination) == CONSTANT) {
		go(run, (uint64_t)value_number(cursor->destination), WAY_JUMP);
	} else if (cursor_returns(cursor)) {
		report(run, WAY_RETURN, run->flow->entry, 0);
		if (cursor->state.link == ISA_RA &&
		    value_kind(cursor->state.reg[ISA_SP]) == STACK &&
		    !state_sp_intact(&cursor->state))
			contradict(run);
	} else {
		jump_indirectly(run);
	}
}

static void jump(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	unsigned int when = cursor->insn.when;
	uint64_t to = (uint64_t)value_number(cursor->destination);
	bool direct = value_kind(cursor->destination) == CONSTANT;

	if (when != WHEN_ALWAYS)
		fwalk_cursor_assume(cursor, when);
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
	go(run, cursor->pc, WAY_FALL);
}

static bool stores_stale_link(const struct cursor *cursor)
{
	return cursor->insn.op == OP_STORE &&
	       cursor->state.reg[ISA_RA] == STALE_LINK &&
	       insn_moves(&cursor->insn, ISA_RA);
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
		report(run, WAY_SP, run->at,
		       (uint64_t)(value_number(sp) - value_number(old_sp)));
	if (insn->op == OP_ADD && value_kind(result) == CONSTANT &&
	    survey_covers(run->survey, (uint64_t)value_number(result)))
		report(run, WAY_TAKEN, (uint64_t)value_number(result), 0);
}

static bool has_grown(const struct state *state, value old_sp)
{
	value sp = state->reg[ISA_SP];

	return sp != old_sp && value_kind(old_sp) == STACK &&
	       value_kind(state->reg[ISA_FP]) == STACK &&
	       (value_kind(sp) != STACK ||
		value_number(sp) < value_number(old_sp));
}

/* Runs one instruction. Returns false if the block ends with it. */
static bool step(struct run *run)
{
	struct cursor *cursor = &run->cursor;
	struct flow *flow = run->flow;
	value old_sp;

	run->at = cursor->pc;
	survey_cell(run->survey, run->at)->block = run->number;
	fwalk_cursor_fetch(cursor, run->survey);
	if (flow->recording)
		fwalk_record(flow, cursor, &run->rule);
	else if (stores_stale_link(cursor))
		contradict(run);
	else if (fwalk_cursor_saves_context(cursor) ||
		 cursor->insn.flow == FLOW_INVALID)
		note_jump_frame(run, true);
	old_sp = cursor->state.reg[ISA_SP];
	fwalk_cursor_execute(cursor, run->survey);
	run->block->end = cursor->pc;
	flow->grows |= has_grown(&cursor->state, old_sp);
	if (flow->recording && run->survey->observe)
		report_effects(run, old_sp);

	if (cursor->insn.flow == FLOW_JUMP)
		jump(run);
	else if (cursor->insn.flow == FLOW_CALL)
		call(run);
	else if (cursor->insn.flow == FLOW_SYSTEM)
		resume(run);
	if (cursor->insn.flow != FLOW_NEXT ||
	    !survey_covers(run->survey, cursor->pc))
		return false;
	if (survey_cell(run->survey, cursor->pc)->marks & MARK_BOUNDARY ||
	    fwalk_flow_find(flow, cursor->pc)) {
		go(run, cursor->pc, WAY_FALL);
		return false;
	}
	report(run, WAY_FALL, cursor->pc, 0);
	return survey_spend(run->survey, 1);
}

void fwalk_block_run(struct flow *flow, struct block *block)
{
	struct run run;

	run.flow = flow;
	run.survey = flow->survey;
	run.block = block;
	run.number = (uint16_t)(flow_block(flow, 0) - block);
	run.rule = 0;
	flow->leaves_by_jump |= flow_is_outside(flow, block->address);
	run.at = block->address;
	fwalk_cursor_start(&run.cursor, &block->state, block->address);
	if (flow->wild)
		report(&run, WAY_WILD_TARGET, block->address, flow->entry);
	while (step(&run))
		;
}
