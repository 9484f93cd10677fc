#include "commands/check/callee.h"

#define MILLICODE_STEPS 64

static bool is_entry_row(const struct cfi_abi *abi, const struct cfi_row *row)
{
	struct cfi_row usual = { .cfa = { .how = CFI_IS_REGISTER,
					  .reg = (uint16_t)abi->sp,
					  .offset = abi->cfa_bias },
				 .return_column = row->return_column };

	/* SFrame, and some CIEs, state how sp follows from the CFA. */
	if (row->column[abi->sp].how == CFI_IS_CFA)
		usual.column[abi->sp] = row->column[abi->sp];
	return !memcmp(row, &usual, sizeof(usual));
}

/* What a function's start would be, if calls begin there. */
static struct callee at_start(const struct code *code,
			      const struct stated_function *function)
{
	const struct spot *spot = code_spot(code, function->start);
	const struct cfi_row *row = stated_row_at(function, function->start);
	struct callee callee = { .pc = function->start,
				 .link = code->abi.link };

	if (spot->is_called)
		return callee;
	callee.needs_proof = !row || !is_entry_row(&code->abi, row);
	if (spot->other_link) {
		callee.link = spot->other_link - 1u;
	} else if (row && row->return_column != callee.link) {
		callee.link = (unsigned int)row->return_column;
		callee.needs_proof = true;
	}
	return callee;
}

callee_list callee_find_all(const struct code *code,
			    const struct stated *stated)
{
	callee_list all = { 0 };
	const struct spot *spot;

	array_each(function, &stated->functions) {
		if (function->is_signal_frame ||
		    !code_spot(code, function->start))
			continue;
		*array_add(&all) = at_start(code, function);
		/* A call within a function may only read the pc. */
		for (uint64_t pc = function->start + 2;
		     pc < function->end && (spot = code_spot(code, pc));
		     pc += 2)
			if (spot->is_called)
				*array_add(&all) =
					(struct callee){ pc, code->abi.link,
							 .needs_proof = true };
	}
	return all;
}

static int place_pc(const void *key, const void *item)
{
	return COMPARE(*(const uint64_t *)key,
		       ((const struct callee *)item)->pc);
}

struct callee *callee_at(const callee_list *all, uint64_t pc)
{
	return bsearch(&pc, all->item, all->count, sizeof(struct callee),
		       place_pc);
}

void callee_return(const struct callee *callee, unsigned int link,
		   struct state *state)
{
	const struct cfi_abi *abi = state->abi;
	/* Millicode and outlined code may change any register for their callers. */
	uint64_t changed = link == abi->link ? callee->changed :
					       abi->saved & ~callee->kept;
	struct value before[CFI_COLUMNS];

	memcpy(before, state->reg, sizeof(before));
	state_return(state, link);
	cfi_each(reg, callee->kept & ~CFI_BIT(link))
		state->reg[reg] = before[reg];
	cfi_each(reg, changed)
		state->reg[reg] = value_either(state->roles, before[reg],
					       VALUE_UNRELATED);
	state->reg[abi->sp] = value_plus(state->roles, before[abi->sp],
					 (uint64_t)callee->pops);
}

bool callee_run_millicode(const struct code *code, struct state *state,
			  struct value target, uint64_t back)
{
	struct state after = *state;

	for (int i = 0; i < MILLICODE_STEPS && value_is_number(target); i++) {
		struct instruction instruction;
		const struct insn *insn = &instruction.insn;

		if (target.number == back) {
			*state = after;
			return true;
		}
		code_decode(code, target.number, &instruction);
		if (insn->flow == FLOW_NEXT)
			target.number += insn->length;
		else if (insn->flow == FLOW_JUMP && insn->when == WHEN_ALWAYS)
			target = state_sum(&after, insn->via, insn->index,
					   insn->target);
		else
			break;
		state_execute(&after, &instruction);
	}
	return false;
}
