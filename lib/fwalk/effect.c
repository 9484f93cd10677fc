#include "fwalk_effect.h"
#include "insn.h"
#include "isa.h"

_Static_assert(NO_REG == FWALK_NO_REGISTER, "the decoder's mark is passed on");

static uint64_t value_of(const struct fwalk_regs *regs, unsigned int reg)
{
	return reg < FWALK_REGISTERS ? regs->reg[reg] : 0;
}

static void predict_access(struct fwalk_effect *effect, const struct insn *insn,
			   const struct fwalk_regs *regs)
{
	effect->access = insn->op == OP_STORE ? FWALK_EFFECT_STORE :
						FWALK_EFFECT_LOAD;
	effect->base = insn->a == NO_REG ? insn->b : insn->a;
	effect->address =
		value_of(regs, insn->a) + value_of(regs, insn->b) + insn->imm;
	effect->count = insn->count;
	effect->size = insn->size;
	for (unsigned int i = 0; i < insn->count; i++)
		effect->reg[i] = (uint8_t)insn_nth_reg(insn, i);
}

void fwalk_effect_predict(struct fwalk_effect *effect,
			  const struct fwalk_region *code,
			  const struct fwalk_regs *regs)
{
	struct insn insn;

	fwalk_decode(&insn, code, regs->pc);
	effect->access = FWALK_EFFECT_NONE;
	effect->overwrites = insn.clobbers;
	effect->is_jump = insn.flow == FLOW_JUMP;
	effect->is_call = insn.flow == FLOW_CALL && insn.link == ISA_RA;
	if (insn.flow == FLOW_CALL)
		effect->overwrites |= REG_BIT(insn.link);

	if (insn.op == OP_SCRIBBLE || insn.flow == FLOW_SYSTEM)
		effect->access = FWALK_EFFECT_UNKNOWN;
	if (insn.op == OP_LOAD || insn.op == OP_ADD_LOAD || insn.op == OP_STORE)
		predict_access(effect, &insn, regs);
	if (insn.op != OP_STORE && insn.reg != NO_REG)
		for (unsigned int i = 0; i < insn.count; i++)
			effect->overwrites |= REG_BIT(insn_nth_reg(&insn, i));
}
