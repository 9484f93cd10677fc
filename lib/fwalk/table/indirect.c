/* Where jumps through a register lead: jump tables, thunks, and unknown places. */
#include "run.h"

#define MAX_TABLE_ENTRIES 65536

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

static bool read_element(const struct run *run, uint64_t at, uint64_t *to)
{
	value element = run->cursor.destination;
	unsigned int size = element & ELEMENT_32 ? 4 : 8;

	if (!survey_spend(run->survey, 1) ||
	    !fwalk_read_constant(run->survey->program, at, size, to))
		return false;
	*to = widen(*to, size, element & ELEMENT_SIGNED);
	*to += element & ELEMENT_RELATIVE ? (uint64_t)value_number(element) : 0;
	return true;
}

/* Is it in the function, or in what may be its cold part? */
static bool is_inside(const struct run *run, uint64_t to)
{
	return survey_covers(run->survey, to) && to != run->flow->entry &&
	       (!flow_is_outside(run->flow, to) ||
		survey_cell(run->survey, to)->in_fragment);
}

/*
 * With no range check and no symbol, nothing says where a table ends. Its entries
 * are only noted as places that gaps.c may try.
 */
static void note_labels(struct run *run, uint64_t table, uint64_t end,
			unsigned int size)
{
	uint64_t to;

	for (uint64_t at = table; at < end && read_element(run, at, &to) &&
				  is_inside(run, to) && to > run->flow->entry;
	     at += size)
		cell_note(survey_cell(run->survey, to), NOTE_TAKEN);
}

/*
 * An interpreter in assembly may give each handler a symbol. A table of those is
 * no table of functions if the jump leaves the frame in place.
 */
static bool is_handler(const struct run *run, uint64_t to)
{
	return survey_covers(run->survey, to) &&
	       !state_is_frameless(&run->cursor.state) &&
	       survey_cell(run->survey, to)->marks &
		       (MARK_FUNCTION | MARK_FRAGMENT) &&
	       !(survey_cell(run->survey, to)->marks & MARK_CALLED);
}

/*
 * Follows a jump table, for as many entries as the range check lets through or,
 * without one, as are like the first and come before the next object. Returns false if it follows none.
 */
bool fwalk_run_table(struct run *run)
{
	value element = run->cursor.destination;
	uint64_t table = (uint64_t)value_number(element), last = NOWHERE, to;
	uint64_t end = note_table(run->flow, table);
	uint32_t limit = run->cursor.state.limit;
	unsigned int size = element & ELEMENT_32 ? 4 : 8;
	bool has_handlers;

	if (limit > MAX_TABLE_ENTRIES || !read_element(run, table, &to))
		return false;
	if (!limit && !run->flow->named) {
		note_labels(run, table, end, size);
		return false;
	}
	has_handlers = limit || is_handler(run, to);
	if (limit && end - table > (uint64_t)limit * size)
		end = table + (uint64_t)limit * size;
	run->cursor.state.limit = 0;
	for (uint64_t at = table; at < end && read_element(run, at, &to);
	     at += size) {
		if (!is_inside(run, to) &&
		    !(has_handlers && is_handler(run, to))) {
			if (!limit)
				break;
		} else if (!limit && at != table &&
			   !fwalk_data_goes_on(run->survey, at)) {
			break;
		} else if (to != last) {
			fwalk_run_go(run, to, WAY_JUMP, EDGE_BRANCH);
			last = to;
		}
	}
	return last != NOWHERE;
}

/*
 * A thunk is a jump through a register that has been moved out of line. Returns
 * that register, or NO_REG. On s390x the jump is the target of an EXECUTE, which
 * may first need its address.
 */
static unsigned int find_thunk(const struct run *run, uint64_t pc)
{
	struct insn first, insn;

	survey_decode(run->survey, &first, pc);
	insn = first;
	if (first.loads_address) {
		survey_decode(run->survey, &insn, pc + first.length);
		if (!insn.executes || insn.imm ||
		    (insn.a == NO_REG ? insn.b : insn.a) != first.reg)
			return NO_REG;
		survey_decode(run->survey, &insn, first.imm);
		insn.is_executed = true;
	}
	if (insn.flow != FLOW_JUMP || insn.when != WHEN_ALWAYS ||
	    insn.op != OP_NONE || insn.target || insn.index != NO_REG)
		return NO_REG;
	return insn.is_executed || (insn.via != ISA_RA &&
				    flow_is_outside(run->flow, pc)) ?
		       insn.via :
		       NO_REG;
}

/* Is there a thunk at `pc` that cannot be an empty function with the link `reg`? */
bool fwalk_run_thunk_jumps_by(const struct run *run, uint64_t pc,
			      unsigned int reg)
{
	struct insn insn;

	survey_decode(run->survey, &insn, pc);
	return (insn.is_executed || insn.loads_address) &&
	       find_thunk(run, pc) == reg;
}

/*
 * Many frames share one thunk, so it cannot be a block with one state. If the jump
 * in hand goes to a thunk, this runs it as a part of that jump.
 */
bool fwalk_run_thunk(struct run *run)
{
	uint64_t to = (uint64_t)value_number(run->cursor.destination);
	struct run thunk;
	struct cursor *cursor = &thunk.cursor;

	if (run->thunk_via != NO_REG || !survey_covers(run->survey, to))
		return false;
	thunk.thunk_via = (uint8_t)find_thunk(run, to);
	if (thunk.thunk_via == NO_REG)
		return false;
	thunk.thunk_from = run->at;
	thunk.flow = run->flow;
	thunk.survey = run->survey;
	thunk.block = run->block;
	thunk.rule = 0;
	thunk.loaded = NO_REG;
	run_report(run, WAY_JUMP, to, 0);
	run->flow->seen.leaves_by_jump = true;
	if (run->flow->recording)
		fwalk_entries_join(run->survey, to);
	fwalk_cursor_start(cursor, &run->cursor.state, to, false);
	cursor->raised_sp = run->cursor.raised_sp;
	for (;;) {
		thunk.at = cursor->pc;
		fwalk_cursor_fetch(cursor, run->survey);
		if (run->flow->recording)
			fwalk_record(&thunk);
		fwalk_cursor_execute(cursor, run->survey);
		if (!cursor->insn.loads_address)
			break;
		run_report(&thunk, WAY_FALL, cursor->pc, 0);
	}
	if (cursor->insn.flow == FLOW_JUMP)
		fwalk_run_jump(&thunk);
	return true;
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
void fwalk_run_note_frame(struct run *run, bool wild)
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
		frame->cfi = survey_cell(run->survey, run->at)->cfi;
		frame->wild = wild;
		return;
	}
	fwalk_state_meet(&frame->state, state);
	frame->wild |= wild;
	if (frame->rule != id)
		frame->rule = cautious_rule(run->survey, &frame->state);
}
