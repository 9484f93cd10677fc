/* Undoes one instruction. */
#include "known.h"

/* Kept out of line, so that each kind of instruction saves only its own registers. */
#define APART __attribute__((noinline))

void fwalk_rewind_start(struct rewinder *rewinder,
			const struct fwalk_memory *memory,
			const struct fwalk_regs *regs)
{
#pragma GCC unroll 8
	for (unsigned int reg = 0; reg < ISA_GPRS; reg++)
		rewinder->reg[reg] = regs->reg[reg];
	rewinder->memory = memory;
	rewinder->past = (struct past){ .known = ISA_GENERAL,
					.whole = ISA_GENERAL,
					.cc = WHEN_ALWAYS };
}

void fwalk_rewind_resume(struct rewinder *rewinder, const struct past *past)
{
	for (size_t i = rewinder->past.change_count; i-- > past->change_count;)
		rewinder->reg[rewinder->changed[i]] = rewinder->old_values[i];
	rewinder->past = *past;
}

static APART bool undo_arithmetic(struct rewinder *rewinder,
				  const struct insn *insn, struct known result)
{
	struct known a = get(rewinder, insn->a);

	result = cut(result, insn->size);
	if (insn->op == OP_SUB && a.size)
		return insist(rewinder, insn->b, minus(a, result));
	if (insn->op == OP_SUB)
		return insist(rewinder, insn->a,
			      plus(result, get(rewinder, insn->b)));
	if (!insn->shift)
		return insist_sum(rewinder, insn->a, insn->b,
				  minus(result, constant(insn->imm)));
	a.bits <<= insn->shift;
	return agree(rewinder, result, plus(a, get(rewinder, insn->b)));
}

static inline struct known address_of(const struct rewinder *rewinder,
				      const struct insn *insn)
{
	return plus(plus(get(rewinder, insn->a), get(rewinder, insn->b)),
		    constant(insn->imm));
}

static APART bool undo_store(struct rewinder *rewinder, const struct insn *insn)
{
	struct known address = address_of(rewinder, insn);

	if (address.size != 8) {
		rewinder->past.scribbled = true;
		return true;
	}
	for (unsigned int i = 0; insn->reg != NO_REG && i < insn->count; i++) {
		unsigned int reg = insn_nth_reg(insn, i);

		if (!insist(rewinder, reg,
			    recall(rewinder, insn->size, reg,
				   address.bits + 8ull * i)))
			return false;
	}
	rewinder->stores[rewinder->past.store_count++] =
		(struct overwritten){ address.bits,
				      (uint64_t)insn->size * insn->count };
	return true;
}

static inline void lower_sp(struct rewinder *rewinder, struct known sp,
			    int64_t rise)
{
	if (rise)
		insist(rewinder, ISA_SP, minus(sp, constant((uint64_t)rise)));
}

/* The last registers come first: on s390x they are the ones that tell most. */
static APART bool undo_load(struct rewinder *rewinder, const struct insn *insn,
			    int32_t sp_rise)
{
	uint32_t known = rewinder->past.known, whole = rewinder->past.whole;
	uint32_t loaded = (2u << (insn->count - 1)) - 1;
	struct known address, sp = get(rewinder, ISA_SP);

	loaded <<= insn->reg;
	forget(rewinder,
	       insn->count > 1 ? (uint16_t)(loaded | loaded >> 16) : loaded);
	lower_sp(rewinder, sp, sp_rise);
	address = address_of(rewinder, insn);
	for (unsigned int i = insn->count; address.size == 8 && i--;) {
		unsigned int reg = insn_nth_reg(insn, i);
		struct known result;

		if (!(known & REG_BIT(reg)))
			continue;
		result.bits = reg == ISA_SP ? sp.bits : rewinder->reg[reg];
		result.size = whole & REG_BIT(reg) ? 8 : 4;
		if (!agree(rewinder, result,
			   recall(rewinder, insn->size, reg,
				  address.bits + 8ull * i)))
			return false;
	}
	return true;
}

/* Zcmp's push or pop. Its registers lie just below the higher of the two sps. */
static APART bool undo_push_or_pop(struct rewinder *rewinder,
				   const struct insn *insn)
{
	bool is_push = insn->op == OP_PUSH;
	struct known sp = take(rewinder, ISA_SP);
	uint64_t size = 8ull * insn->count;
	uint64_t first = sp.bits + (is_push ? insn->imm : 0) - size, at = first;

	lower_sp(rewinder, sp, (int64_t)(is_push ? -insn->imm : insn->imm));
	if (sp.size != 8) {
		fwalk_rewind_unknown_code(rewinder, false);
		return true;
	}
	for (uint32_t set = insn->list; set; set &= set - 1, at += 8) {
		unsigned int reg = lowest(set);
		struct known slot = recall(rewinder, 8, reg, at);

		if (is_push ? !insist(rewinder, reg, slot) :
			      !agree(rewinder, take(rewinder, reg), slot))
			return false;
	}
	if (is_push)
		rewinder->stores[rewinder->past.store_count++] =
			(struct overwritten){ first, size };
	return true;
}

static inline bool undo_operation(struct rewinder *rewinder,
				  const struct insn *insn, int32_t sp_rise)
{
	struct known result;

	if (insn->op == OP_STORE)
		return undo_store(rewinder, insn);
	if (insn->op == OP_SCRIBBLE)
		rewinder->past.scribbled = true;
	if (insn->reg == NO_REG || !insn->count)
		return true;
	if (insn->op == OP_LOAD)
		return undo_load(rewinder, insn, sp_rise);
	result = take(rewinder, insn->reg);
	if (insn->reg == ISA_SP)
		lower_sp(rewinder, result, sp_rise);
	return (insn->op != OP_ADD && insn->op != OP_SUB) || !result.size ||
	       undo_arithmetic(rewinder, insn, result);
}

/* The comparison had one of these `outcomes`. */
static APART bool undo_compare(struct rewinder *rewinder,
			       const struct insn *insn, unsigned int outcomes)
{
	struct known a = cut(get(rewinder, insn->a), insn->size);
	struct known b = cut(plus(get(rewinder, insn->b), constant(insn->imm)),
			     insn->size);
	uint64_t sign = insn->is_signed ? 1ull << 63 : 0, left, right;

	if (!(outcomes & (WHEN_LOW | WHEN_HIGH)))
		return insist(rewinder, insn->a, b) &&
		       insist(rewinder, insn->b, minus(a, constant(insn->imm)));
	if (a.size != insn->size || b.size != insn->size)
		return true;
	left = widen(a.bits, insn->size, insn->is_signed) ^ sign;
	right = widen(b.bits, insn->size, insn->is_signed) ^ sign;
	if (left == right)
		return outcomes & WHEN_EQUAL;
	return outcomes & (left < right ? WHEN_LOW : WHEN_HIGH);
}

static APART bool undo_test(struct rewinder *rewinder, const struct insn *insn,
			    unsigned int outcomes)
{
	struct insn compare;

	insn_start(&compare);
	insn_operate(&compare, OP_COMPARE, NO_REG, insn->reg, NO_REG, 0);
	insn_width(&compare, insn->size, true);
	return undo_compare(rewinder, &compare, outcomes);
}

/* The outcomes with which a conditional jump goes on at `next`. */
static unsigned int outcomes_for(const struct insn *insn, uint64_t after,
				 uint64_t next)
{
	if (next != after)
		return insn->when;
	if (insn->via == NO_REG && insn->target == after)
		return WHEN_ALWAYS;
	return insn->when == WHEN_ALWAYS ? WHEN_ALWAYS :
					   WHEN_ALWAYS & ~insn->when;
}

/* A jump through a register went where that register pointed. */
static inline bool undo_target(struct rewinder *rewinder,
			       const struct insn *insn, uint64_t after,
			       uint64_t next)
{
	/* Register 0 stands for a table that the decoder cannot see. */
	if (insn->flow == FLOW_NEXT || insn->via == NO_REG || !insn->via ||
	    next == NEXT_UNKNOWN ||
	    (next == after && insn->when != WHEN_ALWAYS))
		return true;
	return insist_sum(rewinder, insn->via, insn->index,
			  constant(next - insn->target));
}

bool fwalk_rewind(struct rewinder *rewinder, const struct insn *insn,
		  uint64_t pc, uint64_t next, int32_t sp_rise)
{
	uint64_t after = pc + insn->length;
	unsigned int outcomes = rewinder->past.cc;

	if (!insn->keeps_cc)
		rewinder->past.cc = WHEN_ALWAYS;
	if (insn->flow == FLOW_JUMP)
		outcomes = outcomes_for(insn, after, next);
	if (insn->flow == FLOW_JUMP && insn->tests_cc)
		rewinder->past.cc &= (uint8_t)outcomes;
	if (insn->flow == FLOW_CALL) {
		if (!insist(rewinder, insn->link, constant(after)))
			return false;
		forget(rewinder, REG_BIT(insn->link));
	}
	forget(rewinder, insn->clobbers);
	if (insn->compares_result && !undo_test(rewinder, insn, outcomes))
		return false;

	if (insn->op == OP_PUSH || insn->op == OP_POP)
		return undo_target(rewinder, insn, after, next) &&
		       undo_push_or_pop(rewinder, insn);
	if (insn->op == OP_COMPARE ? !undo_compare(rewinder, insn, outcomes) :
				     !undo_operation(rewinder, insn, sp_rise))
		return false;
	return undo_target(rewinder, insn, after, next);
}

void fwalk_rewind_unknown_code(struct rewinder *rewinder, bool is_call)
{
	struct known sp;

	forget(rewinder, is_call ? ~ISA_PRESERVED : UINT32_MAX);
	sp = get(rewinder, ISA_SP);
	/* Its own frames were below the CFA. */
	rewinder->stores[rewinder->past.store_count++] =
		(struct overwritten){ 0, sp.size == 8 ? sp.bits + ISA_CFA_BIAS :
							UINT64_MAX };
	rewinder->past.scribbled = true;
	rewinder->past.cc = WHEN_ALWAYS;
}

bool fwalk_rewind_callee(const struct rewinder *rewinder,
			 const struct insn *call, uint64_t *callee)
{
	if (call->via == NO_REG || call->index != NO_REG ||
	    !(ISA_PRESERVED & rewinder->past.whole & REG_BIT(call->via)))
		return false;
	*callee = rewinder->reg[call->via] + call->target;
	return true;
}
