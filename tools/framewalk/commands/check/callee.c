#include "commands/check/callee.h"

#define MILLICODE_STEPS 64

bool callee_is_entry(const struct code *code,
		     const struct stated_function *function)
{
	const struct cfi_row *row = stated_row_at(function, function->start);
	struct cfi_row usual = { .cfa = { .how = CFI_IS_REGISTER,
					  .reg = (uint16_t)code->abi->sp,
					  .offset = code->abi->cfa_bias } };
	const struct spot *spot = code_spot(code, function->start);

	if (!row || !spot || function->is_signal_frame)
		return false;
	usual.return_column = row->return_column;
	if (spot->is_called)
		return true;
	return !memcmp(row, &usual, sizeof(usual)) &&
	       (spot->other_link || row->return_column == code->abi->link);
}

bool callee_run_millicode(const struct code *code, struct state *state,
			  struct value target, uint64_t back)
{
	for (int i = 0; i < MILLICODE_STEPS && target.base == VALUE_CONSTANT;
	     i++) {
		struct instruction instruction;
		const struct insn *insn = &instruction.insn;

		if (target.number == back)
			return true;
		code_decode(code, target.number, &instruction);
		if (insn->flow == FLOW_NEXT)
			target.number += insn->length;
		else if (insn->flow == FLOW_JUMP && insn->when == WHEN_ALWAYS)
			target = state_sum(state, insn->via, insn->index,
					   insn->target);
		else
			break;
		state_execute(state, &instruction);
	}
	return false;
}
