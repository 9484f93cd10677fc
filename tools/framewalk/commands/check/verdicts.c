#include "commands/check/follower.h"

void verdicts_add(struct follower *f, const struct cursor *at,
		  const struct insn *insn, struct value target)
{
	const struct cfi_abi *abi = &f->code->abi;
	struct spot *spot = code_spot(f->code, at->pc);
	uint64_t columns = verdicts_columns(f->code, f->stated);
	bool is_call = insn->flow == FLOW_CALL && insn->link == abi->link;
	const struct state *state = &at->state;
	struct comparison result;
	struct state calling;

	/* The row of a call must hold while the callee runs. */
	if (insn->flow == FLOW_CALL && !transfer_reads_pc(at, insn, target)) {
		calling = at->state;
		if (value_equal(calling.reg[insn->link],
				value_entry(calling.link)))
			calling.reg[insn->link] = VALUE_UNRELATED;
		state = &calling;
	}
	compare_row(&result, state, at->row, columns & ~f->self.changed,
		    f->switches);
	/* Millicode and outlined code may change any register for their callers. */
	if (at->state.link != abi->link)
		result.wrong &= ~abi->saved;
	spot->length = insn->length;
	spot->right |= result.right;
	spot->wrong |= result.wrong;
	spot->is_partial |= f->joins_frames || f->rewrites ||
			    columns & ~(result.right | result.wrong);
	cfi_each(column, result.wrong)
		*array_add(&f->faults) =
			(struct fault){ at->pc, column, result.instead[column],
					at->follows_call || is_call,
					at->is_released };
}

/* Follows the last function that is wanted, unless that makes more wanted. */
static void follow_wanted(struct follower *f)
{
	size_t count = f->wanted.count;
	struct callee *callee = f->wanted.item[count - 1];

	if (!callee->is_followed) {
		bool is_consistent;

		callee->is_begun = true;
		is_consistent = follow_function(f, callee);
		if (f->wanted.count > count)
			return;
		if (is_consistent)
			*callee = f->self;
		callee->is_unusual |= !is_consistent;
		callee->is_followed = true;
		if (is_consistent && !callee->pops)
			follow_judge(f);
	}
	f->wanted.count--;
}

static void doubt(struct follower *f, struct numbers *queue, uint64_t pc)
{
	struct spot *spot = code_spot(f->code, pc);

	if (!spot || !spot->length || spot->is_doubted ||
	    transfer_is_entry(f, pc))
		return;
	spot->is_doubted = true;
	*array_add(queue) = pc;
}

/* Doubts what the instruction leads to, and returns its length. */
static unsigned int doubt_next(struct follower *f, struct numbers *queue,
			       uint64_t pc)
{
	struct instruction instruction;
	const struct insn *insn = &instruction.insn;

	code_decode(f->code, pc, &instruction);
	if (insn->flow == FLOW_JUMP && insn->via == NO_REG)
		doubt(f, queue, insn->target);
	if (code_runs_on(insn) &&
	    (!insn->is_padding || code_spot(f->code, pc)->length))
		doubt(f, queue, pc + insn->length);
	return insn->length;
}

/* Code that was not followed may bring another state to code that was. */
static void spread_doubt(struct follower *f)
{
	struct numbers queue = { 0 };

	array_each(section, &f->code->sections)
		for (uint64_t at = 0; at + 1 < section->bytes.size;)
			at += section->spots[at / 2].length ?:
				      doubt_next(f, &queue,
						 section->bytes.address + at);
	while (queue.count)
		doubt_next(f, &queue, queue.item[--queue.count]);
	free(queue.item);
}

fault_list verdicts_find(const struct code *code, const struct stated *stated)
{
	struct follower f = { .code = code,
			      .stated = stated,
			      .callees = callee_find_all(code, stated) };

	array_each(callee, &f.callees) {
		*array_add(&f.wanted) = callee;
		while (f.wanted.count)
			follow_wanted(&f);
	}
	/* Code that frees more than it takes may be a shared epilogue, and no entry. */
	array_each(callee, &f.callees) {
		const struct spot *spot = code_spot(code, callee->pc);

		if (callee->pops && (spot->is_called || spot->other_link) &&
		    follow_function(&f, callee))
			follow_judge(&f);
	}
	spread_doubt(&f);
	free(f.callees.item);
	free(f.nodes.item);
	return f.faults;
}
