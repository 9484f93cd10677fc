/* Undoes one instruction. */
#include "rewind.h"

#include "memory.h"
#include "region.h"

/* A number of which the low `size` bytes are known: 0, 4 or 8. */
struct known {
	uint64_t bits;
	unsigned int size;
};

void fwalk_rewind_start(struct past *past, const struct fwalk_regs *regs)
{
	for (unsigned int reg = 0; reg < ISA_GPRS; reg++)
		past->reg[reg] = regs->reg[reg];
	past->known = past->whole = ISA_GENERAL;
	past->agreements = past->store_count = 0;
	past->scribbled = false;
	past->cc = WHEN_ALWAYS;
}

void fwalk_rewind_copy(struct past *to, const struct past *from)
{
#pragma GCC unroll 32
	for (unsigned int reg = 0; reg < ISA_GPRS; reg++)
		to->reg[reg] = from->reg[reg];
	to->known = from->known;
	to->whole = from->whole;
	to->agreements = from->agreements;
	to->store_count = from->store_count;
	to->scribbled = from->scribbled;
	to->cc = from->cc;
}

static inline unsigned int smaller(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

static inline struct known constant(uint64_t bits)
{
	return (struct known){ bits, 8 };
}

static inline struct known get(const struct past *past, unsigned int reg)
{
	if (reg == NO_REG)
		return constant(0);
	if (!(past->known & REG_BIT(reg)))
		return (struct known){ 0, 0 };
	return (struct known){ past->reg[reg],
			       past->whole & REG_BIT(reg) ? 8 : 4 };
}

static inline void forget(struct past *past, uint32_t registers)
{
	past->known &= ~registers;
	past->whole &= ~registers;
}

static inline struct known plus(struct known a, struct known b)
{
	return (struct known){ a.bits + b.bits, smaller(a.size, b.size) };
}

static inline struct known minus(struct known a, struct known b)
{
	return (struct known){ a.bits - b.bits, smaller(a.size, b.size) };
}

static inline struct known cut(struct known a, unsigned int size)
{
	return (struct known){ a.bits, smaller(a.size, size) };
}

static inline bool agree(struct past *past, struct known a, struct known b)
{
	unsigned int size = smaller(a.size, b.size);

	if (!size)
		return true;
	past->agreements++;
	return !widen(a.bits ^ b.bits, size, false);
}

/* `reg` held `value`: checks that, and learns from it. */
static bool insist(struct past *past, unsigned int reg, struct known value)
{
	struct known held = get(past, reg);

	if (!agree(past, held, value))
		return false;
	if (value.size > held.size && reg < ISA_GPRS) {
		past->reg[reg] = value.bits;
		past->known |= REG_BIT(reg);
		past->whole |= value.size == 8 ? REG_BIT(reg) : 0;
	}
	return true;
}

/* a + b was `sum`. */
static bool insist_sum(struct past *past, unsigned int a, unsigned int b,
		       struct known sum)
{
	if (get(past, a).size < get(past, b).size || b == NO_REG)
		return insist(past, a, minus(sum, get(past, b)));
	return insist(past, b, minus(sum, get(past, a)));
}

static bool undo_arithmetic(struct past *past, const struct insn *insn,
			    struct known result)
{
	struct known a = get(past, insn->a);

	result = cut(result, insn->size);
	if (insn->op == OP_SUB && a.size)
		return insist(past, insn->b, minus(a, result));
	if (insn->op == OP_SUB)
		return insist(past, insn->a, plus(result, get(past, insn->b)));
	if (!insn->shift)
		return insist_sum(past, insn->a, insn->b,
				  minus(result, constant(insn->imm)));
	a.bits <<= insn->shift;
	return agree(past, result, plus(a, get(past, insn->b)));
}

/*
 * What the stack held, if no later store has changed it. We look nowhere else:
 * other memory may be a device's, or shared with another CPU. A store to an
 * unknown address may hit any variable, but not a saved return address.
 */
static struct known recall(const struct past *past,
			   const struct rewinder *rewinder,
			   const struct insn *insn, unsigned int reg,
			   uint64_t address)
{
	const struct fwalk_memory *memory = rewinder->memory;
	unsigned int size = insn->size;
	uint64_t word;

	if ((size != 4 && size != 8) || address % size ||
	    address < memory->low || address >= memory->high ||
	    (past->scribbled && reg != ISA_RA))
		return (struct known){ 0, 0 };
	for (unsigned int i = 0; i < past->store_count; i++) {
		const struct overwritten *store = &rewinder->stores[i];

		if (address < store->address + store->size &&
		    store->address < address + size)
			return (struct known){ 0, 0 };
	}
	word = memory_load((address & ~7ull) + memory_bias(memory));
	if (size == 4 && (address % 8 == 4) != ISA_BIG_ENDIAN)
		word >>= 32;
	return (struct known){ word, size };
}

static struct known address_of(const struct past *past, const struct insn *insn)
{
	return plus(plus(get(past, insn->a), get(past, insn->b)),
		    constant(insn->imm));
}

static bool undo_store(struct past *past, struct rewinder *rewinder,
		       const struct insn *insn)
{
	struct known address = address_of(past, insn);

	if (address.size != 8) {
		past->scribbled = true;
		return true;
	}
	for (unsigned int i = 0; insn->reg != NO_REG && i < insn->count; i++) {
		unsigned int reg = insn_nth_reg(insn, i);

		if (!insist(past, reg,
			    recall(past, rewinder, insn, reg,
				   address.bits + 8ull * i)))
			return false;
	}
	rewinder->stores[past->store_count++] =
		(struct overwritten){ address.bits,
				      (uint64_t)insn->size * insn->count };
	return true;
}

/* Forgets the registers that `insn` sets, keeping their values in `results`. */
static void take_results(struct past *past, const struct insn *insn,
			 struct known *results, int64_t sp_rise)
{
	struct known sp = get(past, ISA_SP);

	for (unsigned int i = 0; i < insn->count; i++) {
		unsigned int reg = insn_nth_reg(insn, i);

		results[i] = get(past, reg);
		forget(past, REG_BIT(reg));
	}
	if (sp_rise != SP_RISE_UNKNOWN)
		insist(past, ISA_SP, minus(sp, constant((uint64_t)sp_rise)));
}

static bool undo_operation(struct past *past, struct rewinder *rewinder,
			   const struct insn *insn, int64_t sp_rise)
{
	struct known results[16], address;

	if (insn->op == OP_SCRIBBLE)
		past->scribbled = true;
	if (insn->op == OP_STORE)
		return undo_store(past, rewinder, insn);
	if (insn->reg == NO_REG || !insn->count)
		return true;
	take_results(past, insn, results, sp_rise);
	if (insn->op == OP_ADD || insn->op == OP_SUB)
		return undo_arithmetic(past, insn, results[0]);

	address = address_of(past, insn);
	if (insn->op != OP_LOAD || address.size != 8)
		return true;
	for (unsigned int i = 0; i < insn->count; i++) {
		if (!agree(past, results[i],
			   recall(past, rewinder, insn, insn_nth_reg(insn, i),
				  address.bits + 8ull * i)))
			return false;
	}
	return true;
}

/* The comparison had one of these `outcomes`. */
static bool undo_compare(struct past *past, const struct insn *insn,
			 unsigned int outcomes)
{
	struct known a = cut(get(past, insn->a), insn->size);
	struct known b =
		cut(plus(get(past, insn->b), constant(insn->imm)), insn->size);
	uint64_t sign = insn->is_signed ? 1ull << 63 : 0, left, right;

	if (!(outcomes & (WHEN_LOW | WHEN_HIGH)))
		return insist(past, insn->a, b) &&
		       insist(past, insn->b, minus(a, constant(insn->imm)));
	if (a.size != insn->size || b.size != insn->size)
		return true;
	left = widen(a.bits, insn->size, insn->is_signed) ^ sign;
	right = widen(b.bits, insn->size, insn->is_signed) ^ sign;
	if (left == right)
		return outcomes & WHEN_EQUAL;
	return outcomes & (left < right ? WHEN_LOW : WHEN_HIGH);
}

static bool undo_test(struct past *past, const struct insn *insn,
		      unsigned int outcomes)
{
	struct insn compare;

	insn_start(&compare);
	insn_operate(&compare, OP_COMPARE, NO_REG, insn->reg, NO_REG, 0);
	insn_width(&compare, insn->size, true);
	return undo_compare(past, &compare, outcomes);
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

bool fwalk_rewind(struct past *past, struct rewinder *rewinder,
		  const struct insn *insn, uint64_t pc, uint64_t next,
		  int64_t sp_rise)
{
	uint64_t after = pc + insn->length;
	unsigned int outcomes = past->cc;

	if (!insn->keeps_cc)
		past->cc = WHEN_ALWAYS;
	if (insn->flow == FLOW_JUMP)
		outcomes = outcomes_for(insn, after, next);
	if (insn->flow == FLOW_JUMP && insn->tests_cc)
		past->cc &= (uint8_t)outcomes;
	if (insn->flow == FLOW_CALL) {
		if (!insist(past, insn->link, constant(after)))
			return false;
		forget(past, REG_BIT(insn->link));
	}
	forget(past, insn->clobbers);
	if (insn->compares_result && !undo_test(past, insn, outcomes))
		return false;

	if (insn->op == OP_COMPARE ?
		    !undo_compare(past, insn, outcomes) :
		    !undo_operation(past, rewinder, insn, sp_rise))
		return false;
	if (insn->flow == FLOW_NEXT || insn->via == NO_REG ||
	    (next == after && insn->when != WHEN_ALWAYS))
		return true;
	return insist_sum(past, insn->via, insn->index,
			  constant(next - insn->target));
}
