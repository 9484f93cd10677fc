/* Where a function ends in stripped code. */
#include "extent.h"

/* How far to look for a sign that code is no function of its own. */
#define MAX_STUB_LENGTH 32

void fwalk_extent_open(struct extent *extent, struct flow *flow)
{
	extent->blocks_seen = 0;
	extent->end = extent->sure_end = flow->end;
	if (flow->named)
		return;
	extent->sure_end = flow->entry;
	extent->end = flow->entry + 2;
	while (extent->end < flow->end && !flow_is_outside(flow, extent->end) &&
	       !(survey_cell(flow->survey, extent->end)->notes & NOTE_ENTRY) &&
	       survey_spend(flow->survey, 1))
		extent->end += 2;
}

bool fwalk_extent_holds(struct extent *extent, const struct flow *flow,
			uint64_t address)
{
	for (; extent->blocks_seen < flow->block_count; extent->blocks_seen++) {
		const struct block *block =
			flow_block(flow, extent->blocks_seen);

		/* What follows a call may be the next function. */
		if (block->status == REACHED && !block->foreign &&
		    block->assumption != ASSUME_RETURN &&
		    !state_is_frameless(&block->state) &&
		    block->address > extent->sure_end &&
		    block->address < extent->end)
			extent->sure_end = block->address;
	}
	return address < extent->sure_end;
}

/*
 * Could this be a function that only passes its call on through a pointer? No
 * frame would contradict one. It leaves the preserved registers alone.
 */
static bool may_be_stub(struct flow *flow, uint64_t pc)
{
	struct insn insn;

	for (int i = 0; i < MAX_STUB_LENGTH; i++, pc += insn.length) {
		survey_decode(flow->survey, &insn, pc);
		if (insn.flow == FLOW_CALL ||
		    insn_written(&insn) & ISA_PRESERVED)
			return false;
		if (insn.flow == FLOW_JUMP && insn.via == NO_REG &&
		    insn.target > flow->entry && insn.target < pc)
			return false;
		if (insn.flow == FLOW_JUMP && insn.when == WHEN_ALWAYS)
			break;
	}
	return true;
}

/* Is the address in one of the tables that the function jumps through? */
static bool is_in_own_table(struct flow *flow, uint64_t address)
{
	for (unsigned int i = 0; i < flow->table_count; i++) {
		uint64_t word;

		for (uint64_t at = flow->tables[i];
		     survey_spend(flow->survey, 1) &&
		     fwalk_read_constant(flow->survey->program, at, 8, &word) &&
		     word > flow->entry && word <= address;
		     at += 8) {
			if (word == address)
				return true;
		}
	}
	return false;
}

bool fwalk_extent_is_prologue(const struct flow *flow, uint64_t address)
{
	struct insn insn;
	uint64_t upper =
		0; /* a far call has this from the instruction before */

	for (int i = 0; i < MAX_STUB_LENGTH; i++) {
		survey_decode(flow->survey, &insn, address);
		address += insn.length;
		if ((insn.op == OP_STORE && insn_moves(&insn, ISA_RA)) ||
		    (!i && insn_adds(&insn, ISA_RA)))
			return true;
		if (insn_written(&insn) & REG_BIT(ISA_SP))
			return insn.op == OP_PUSH ||
			       (insn.op == OP_ADD && insn.a == ISA_SP &&
				(int64_t)insn.imm < 0);
		/* Millicode may make the frame. */
		if (insn.flow == FLOW_CALL && insn.link != ISA_RA)
			address =
				insn.target + (insn.via == NO_REG ? 0 : upper);
		else if (insn.flow != FLOW_NEXT)
			break;
		upper = insn.imm;
	}
	return false;
}

bool fwalk_extent_may_hold(struct flow *flow, uint64_t address)
{
	return (survey_cell(flow->survey, address)->notes & NOTE_TAKEN ||
		flow->seen.adds_to_label) &&
	       (!may_be_stub(flow, address) || is_in_own_table(flow, address));
}
