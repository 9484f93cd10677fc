/*
 * Prints what libfwalk's decoder makes of the instruction at the start of each
 * 8-byte slot of standard input, for test_decoder.py to hold against objdump.
 */
#include <inttypes.h>
#include <stdio.h>

#include "insn.h"

#define SLOT 8

static uint32_t written(const struct insn *insn)
{
	uint32_t registers = insn->clobbers;

	if (insn->flow == FLOW_CALL)
		registers |= REG_BIT(insn->link);
	if (insn->op == OP_STORE || insn->reg == NO_REG)
		return registers;
	for (unsigned int i = 0; i < insn->count; i++)
		registers |= REG_BIT(insn_nth_reg(insn, i));
	return registers;
}

int main(void)
{
	uint8_t bytes[SLOT];
	struct fwalk_region code = { 0, bytes, SLOT };
	struct insn insn;

	for (; fread(bytes, SLOT, 1, stdin) == 1; code.address += SLOT) {
		fwalk_decode(&insn, &code, code.address);
		printf("%d %d %d %" PRIu32 " %d %d %d %" PRId64 " %d %" PRIu64
		       "\n",
		       insn.length, insn.op, insn.flow, written(&insn),
		       insn.reg, insn.a, insn.b, (int64_t)insn.imm, insn.via,
		       insn.target);
	}
	return 0;
}
