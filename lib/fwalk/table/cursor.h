/* A state on its way through a run of instructions. */
#ifndef FWALK_CURSOR_H
#define FWALK_CURSOR_H

#include "state.h"

struct cursor {
	struct state state; /* before `insn`, until that is executed */
	uint64_t pc;
	struct insn insn;
	value destination; /* of a jump or a call */
	uint64_t return_point; /* of a call */
	bool linked_by_hand; /* the call is a jump, with the link register set */

	/* The comparison that a conditional jump would test, if `compared`. */
	bool compared;
	bool compared_signed;
	bool compared_sp; /* sp is its left side, and has moved in this run */
	value left;
	value right;

	/* What this run has done so far. */
	bool moved_sp;
	bool raised_sp;
	bool set_link; /* it has put an address in the usual link register */

	/* What sp was when this run stored it off the stack, as a switch does. */
	value saved_sp;
	value saved_fp; /* and the frame pointer at that time */
	bool may_switch; /* another sp may be taken to lead to a like frame */
	bool switched; /* and one has been */
};

void fwalk_cursor_start(struct cursor *cursor, const struct state *state,
			uint64_t pc, bool may_switch);

/* Decodes the instruction at the cursor's pc. */
void fwalk_cursor_fetch(struct cursor *cursor, const struct survey *survey);

/* Executes it, short of any jump or call, and moves the pc past it. */
void fwalk_cursor_execute(struct cursor *cursor, const struct survey *survey);

/* After executing a jump: notes what its `outcomes` say of a switch's range. */
void fwalk_cursor_assume(struct cursor *cursor, unsigned int outcomes);

/* Is the instruction in hand about to store sp somewhere off the stack? */
bool fwalk_cursor_saves_context(const struct cursor *cursor);

/* callee.c: what holds once a function that follows the ABI has returned. */
void fwalk_state_return(struct state *state);

/* The same for the millicode that is called. False, with no change, if unknown. */
bool fwalk_cursor_run_millicode(struct cursor *cursor, struct survey *survey);

/* Replaces an instruction that `executes` by its target, if that is a branch. */
void fwalk_decode_executed(struct insn *insn, const struct state *state,
			   const struct survey *survey);

/* After executing an instruction: has it completed an address in its `reg`? */
static inline bool cursor_made_address(const struct cursor *cursor)
{
	const struct insn *insn = &cursor->insn;

	return insn->op == OP_ADD && insn->reg != NO_REG &&
	       (insn->loads_address || insn->a != NO_REG) &&
	       value_kind(cursor->state.reg[insn->reg]) == CONSTANT;
}

static inline bool cursor_returns(const struct cursor *cursor)
{
	return cursor->insn.flow == FLOW_JUMP && cursor->state.link != NO_REG &&
	       cursor->destination == value_at_entry(cursor->state.link);
}

#endif
