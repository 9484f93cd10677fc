/* What a callee leaves in the registers. */
#include "cursor.h"

#define MAX_MILLICODE_LENGTH 256

/* A function that follows the ABI keeps only the preserved registers. */
void fwalk_state_return(struct state *state)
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
	if (!copies || fwalk_state_holds(state, state->link) ||
	    state->flags & STATE_LINK_ASIDE)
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
			fwalk_state_return(state);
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

bool fwalk_cursor_run_millicode(struct cursor *cursor, struct survey *survey)
{
	value marker = value_at_entry(MILLICODE_LINK);
	struct state after;

	fwalk_state_copy(&after, &cursor->state);
	state_write(&after, cursor->insn.link, marker);
	if (value_kind(cursor->destination) != CONSTANT ||
	    !run_millicode(&after, survey, cursor->destination))
		return false;
	for (uint32_t set = after.known; set; set &= set - 1) {
		if (after.reg[lowest(set)] == marker)
			state_write(&after, lowest(set),
				    value_make(CONSTANT, cursor->return_point));
	}
	for (unsigned int i = after.slot_count; i--;) {
		if (after.slot[i].reg == MILLICODE_LINK)
			fwalk_state_drop_slot(&after, i);
	}
	/* A tracing hook may do what we cannot follow, but it gives these back. */
	if (fwalk_state_has_rule(&cursor->state) &&
	    !fwalk_state_has_rule(&after))
		return false;
	fwalk_state_copy(&cursor->state, &after);
	return true;
}
