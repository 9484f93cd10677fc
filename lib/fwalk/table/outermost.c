/*
 * CFI leaves the return address undefined in the first function of a thread or a
 * context. It also does so where the address is merely hidden, as in the stub that
 * a tracer makes functions return to. A walk ends at both, but only the first
 * makes its chain whole. The code tells them apart: a first function has no
 * caller, so it is not called, has no use for a return address, and never returns.
 */
#include "survey.h"

/* A new thread leaves its parent's code within this many instructions. */
#define MAX_TESTS 4

static bool is_undefined(const struct survey *survey, const struct cell *cell)
{
	return survey_kind(survey, cell->cfi) == RULE_END;
}

/* A table from the CFI alone has not followed any calls, so sweep for them. */
static void mark_callees(struct survey *survey)
{
	struct insn insn, before;

	insn_start(&before);
	for (uint64_t pc = survey->program->code.address;
	     pc < survey_end(survey); pc += insn.length, before = insn) {
		uint64_t callee;

		survey_decode(survey, &insn, pc);
		callee = insn.target;
		if (insn.flow != FLOW_CALL)
			continue;
		/* A far call gets the upper part of its target just before. */
		if (before.op == OP_ADD && before.reg == insn.via &&
		    before.a == NO_REG && before.b == NO_REG)
			callee += before.imm;
		else if (insn.via != NO_REG)
			continue;
		if (survey_covers(survey, callee))
			survey_cell(survey, callee)->marks |= MARK_CALLED;
	}
}

static bool uses_return_address(const struct insn *insn)
{
	bool is_constant = insn->op == OP_ADD && insn->a == NO_REG &&
			   insn->b == NO_REG;

	return insn->list || (insn_moves(insn, ISA_RA) && !is_constant) ||
	       insn_adds(insn, ISA_RA);
}

/*
 * A jump through a register may be a return, unless the code was handed that
 * register along with the function that it has called, as makecontext's stub is.
 */
static bool may_return(const struct survey *survey, uint64_t pc, uint64_t end)
{
	uint32_t handed = ISA_PRESERVED;
	bool has_called = false;
	struct insn insn, before;

	insn_start(&before);
	for (; pc < end; pc += insn.length, before = insn) {
		survey_decode(survey, &insn, pc);
		if (uses_return_address(&insn))
			return true;
		handed &= ~insn_written(&insn);
		if (insn.via == NO_REG ||
		    (before.op == OP_ADD && before.reg == insn.via &&
		     before.a == NO_REG && before.b == NO_REG))
			continue;
		if (insn.flow == FLOW_CALL)
			has_called = true;
		else if (insn.flow == FLOW_JUMP &&
			 !(has_called && handed & REG_BIT(insn.via)))
			return true;
	}
	return false;
}

/* A thread may begin in the middle of a function, after the clone call. */
static bool has_system_call(struct survey *survey, uint64_t pc, uint64_t end)
{
	struct insn insn;

	for (; pc < end && survey_spend(survey, 1); pc += insn.length) {
		survey_decode(survey, &insn, pc);
		if (insn.flow == FLOW_SYSTEM)
			return true;
	}
	return false;
}

/* The cells from `first` to `end` are part of the function at `function`. */
static bool can_begin_thread(struct survey *survey, const struct cell *function,
			     const struct cell *first, const struct cell *end)
{
	uint64_t start = survey_address(survey, first);

	if (first == function ?
		    first->marks & MARK_CALLED :
		    !has_system_call(survey, survey_address(survey, function),
				     start))
		return false;
	return !may_return(survey, start, survey_address(survey, end));
}

static bool holds_entry(const struct survey *survey, const struct cell *first,
			const struct cell *end)
{
	return survey->program->entry >= survey_address(survey, first) &&
	       survey->program->entry < survey_address(survey, end);
}

void fwalk_outermost_check(struct survey *survey)
{
	struct cell *last = survey->cells + survey->halfwords;
	struct cell *function = survey->cells, *end;
	bool knows_callees = survey->evidence != FWALK_CFI_ALONE;

	for (struct cell *cell = survey->cells; cell < last; cell = end) {
		rule_id id;

		end = cell + 1;
		if (cell->marks & MARK_FUNCTION)
			function = cell;
		if (!is_undefined(survey, cell))
			continue;
		while (end < last && is_undefined(survey, end) &&
		       !(end->marks & MARK_FUNCTION))
			end++;
		if (holds_entry(survey, function, end))
			continue;
		if (!knows_callees)
			mark_callees(survey);
		knows_callees = true;
		if (can_begin_thread(survey, function, cell, end))
			continue;
		id = fwalk_shapes_intern(
			survey, &(struct rule){ .kind = RULE_UNDEFINED });
		for (; cell < end; cell++)
			cell->cfi = id & ID_MASK;
	}
}

/*
 * Follows the tests of a system call's result, for a result of 0, and notes where
 * each lies. Returns how many there are if they lead to a thread's start, or else 0.
 */
static unsigned int find_tests(const struct survey *survey, uint64_t pc,
			       uint64_t test[MAX_TESTS])
{
	struct insn insn;

	for (unsigned int count = 0; survey_covers(survey, pc); count++) {
		if (is_undefined(survey, survey_cell(survey, pc)))
			return count;
		survey_decode(survey, &insn, pc);
		if (count == MAX_TESTS ||
		    (insn.flow == FLOW_JUMP ?
			     insn.via != NO_REG ||
				     (!count && insn.a != ISA_RESULT) :
			     !insn.compares_result || insn.a != ISA_RESULT))
			break;
		test[count] = pc;
		pc = insn.flow == FLOW_JUMP && insn.when & WHEN_EQUAL ?
			     insn.target :
			     pc + insn.length;
	}
	return 0;
}

void fwalk_outermost_fork(struct survey *survey, struct cell *after_call)
{
	uint64_t test[MAX_TESTS];

	for (unsigned int i = find_tests(
		     survey, survey_address(survey, after_call), test);
	     i--;) {
		struct cell *cell = survey_cell(survey, test[i]);
		struct rule rule = fwalk_shapes_rule(survey, cell->derived);

		if (!rule_is_direct(rule.kind))
			continue;
		rule.kind = RULE_FRAME | RULE_NEAR_TRAMPOLINE;
		rule.link = place_in_register(ISA_RESULT);
		cell->derived = fwalk_shapes_intern(survey, &rule) & ID_MASK;
	}
}
