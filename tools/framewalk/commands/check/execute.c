/* What one instruction does to a state. */
#include "commands/check/state.h"

#define NAMES (1u << 30)

static struct value operand(const struct state *state, unsigned int reg)
{
	return reg == NO_REG ? value_constant(0) : state->reg[reg];
}

struct value state_sum(const struct state *state, unsigned int a,
		       unsigned int b, uint64_t number)
{
	return value_plus(state->roles,
			  value_sum(state->roles, operand(state, a),
				    operand(state, b)),
			  number);
}

static bool saves_register(const struct state *state, const struct insn *insn)
{
	struct value value = operand(state, insn->reg);

	return insn->op == OP_STORE && value_is_entry(value) &&
	       value_may_be(state->roles, value);
}

/*
 * A name cannot outlive one turn of a loop: at the loop's head it is merged with what
 * came from before the loop.
 */
void state_name_address(struct state *state, const struct insn *insn,
			uint64_t pc)
{
	unsigned int sp = state->abi->sp, base = insn->a;
	bool sets_sp = insn->op == OP_ADD && insn->reg == sp;

	if (base == NO_REG || state->reg[base].base != VALUE_INEXACT ||
	    (base != sp && state_may_hold(state, base, base)))
		return;
	if (base == sp ? insn->op == OP_STORE :
			 sets_sp || saves_register(state, insn))
		state->reg[base] =
			(struct value){ .base = VALUE_NAMED + pc / 2 % NAMES };
}

static void assign(struct state *state, unsigned int reg, struct value value)
{
	if (reg == state->abi->sp && value.base != reg &&
	    value.base < VALUE_NAMED)
		value = value_inexact(CFI_BIT(reg));
	state->reg[reg] = value;
}

static void transfer(struct state *state, const struct insn *insn,
		     bool is_store, unsigned int reg, struct value address)
{
	if (is_store)
		state_store(state, insn, address,
			    reg == NO_REG ? VALUE_UNRELATED : state->reg[reg]);
	else if (reg != NO_REG)
		assign(state, reg,
		       insn->size == 8 ? state_load(state, address) :
					 VALUE_UNRELATED);
}

static void push_or_pop(struct state *state, const struct insn *insn)
{
	bool is_push = insn->op == OP_PUSH;
	struct value sp = state->reg[insn->a];
	uint64_t at = (is_push ? 0 : insn->imm) - 8 * (uint64_t)insn->count;

	cfi_each(reg, (uint64_t)insn->list) {
		transfer(state, insn, is_push, reg,
			 value_plus(state->roles, sp, at));
		at += 8;
	}
	assign(state, insn->a,
	       value_plus(state->roles, sp, is_push ? -insn->imm : insn->imm));
}

static struct value compute(const struct state *state, const struct insn *insn)
{
	struct value a = operand(state, insn->a), b = operand(state, insn->b);
	struct value_roles roles = state->roles;

	switch (insn->op) {
	case OP_ADD:
		if (insn->shift)
			a = value_product(roles, a,
					  value_constant(CFI_BIT(insn->shift)));
		return value_plus(roles, value_sum(roles, a, b), insn->imm);
	case OP_SUB:
		return value_difference(roles, a, b);
	case OP_MULTIPLY:
		return value_product(roles, a, b);
	case OP_VLENB:
		return VALUE_VLENB;
	case OP_ADD_LOAD:
		return value_derived(roles, state->reg[insn->reg],
				     VALUE_UNRELATED);
	default:
		return value_derived(roles, a, b);
	}
}

static struct value narrow(struct value value, const struct insn *insn)
{
	uint32_t low = (uint32_t)value.number;

	if (insn->size == 8)
		return value;
	if (!value_is_number(value) || insn->low_half)
		return VALUE_UNRELATED;
	return value_constant(insn->is_signed ? cfi_extend(low, 32) : low);
}

static void leak_source(struct state *state,
			const struct instruction *instruction)
{
	struct value source = state_sum(state, instruction->source.base, NO_REG,
					instruction->source.offset);

	for (unsigned int i = 0; i < state->slot_count; i++) {
		const struct slot *slot = &state->slot[i];

		if (value_is_near(slot->address, source) &&
		    slot->address.number - source.number <
			    instruction->source.size)
			state_leak(state, slot->value);
	}
}

void state_execute(struct state *state, const struct instruction *instruction)
{
	const struct insn *insn = &instruction->insn;
	struct value_roles roles = state->roles;

	if (instruction->source.size)
		leak_source(state, instruction);
	if (insn->op == OP_STORE || insn->op == OP_LOAD) {
		struct value address =
			state_sum(state, insn->a, insn->b, insn->imm);

		for (unsigned int i = 0; i < insn->count; i++)
			transfer(state, insn, insn->op == OP_STORE,
				 insn_nth_reg(insn, i),
				 value_plus(roles, address, 8 * (uint64_t)i));
	} else if (insn->list) {
		push_or_pop(state, insn);
	} else if (insn->op != OP_SCRIBBLE && insn->reg != NO_REG) {
		assign(state, insn->reg, narrow(compute(state, insn), insn));
	}
	cfi_each(reg, instruction->copies)
		state_leak(state, state->reg[reg]);
	/* The decoder names some that are only perhaps written. */
	cfi_each(reg, instruction->clobbers)
		assign(state, reg,
		       (insn->op == OP_SCRIBBLE ? value_either : value_derived)(
			       roles, state->reg[reg], VALUE_UNRELATED));
}
