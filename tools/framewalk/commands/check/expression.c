/* Works out a DWARF expression on a state. */
#include "commands/check/compare.h"

struct machine {
	const struct state *state;
	struct cfi_bytes code;
	struct value stack[CFI_STACK_DEPTH];
	unsigned int depth;
};

static void push(struct machine *m, struct value value)
{
	m->code.failed |= m->depth == CFI_STACK_DEPTH ||
			  value.base == VALUE_INEXACT;
	if (!m->code.failed)
		m->stack[m->depth++] = value;
}

static struct value pop(struct machine *m)
{
	m->code.failed |= !m->depth;
	return m->code.failed ? VALUE_UNRELATED : m->stack[--m->depth];
}

static struct value combine(struct machine *m, unsigned int op)
{
	struct value_roles roles = m->state->roles;
	struct value b = pop(m), a = pop(m);

	if (op == DW_OP_plus)
		return value_sum(roles, a, b);
	if (op == DW_OP_minus)
		return value_difference(roles, a, b);
	return op == DW_OP_mul ? value_product(roles, a, b) : VALUE_UNRELATED;
}

static struct value result_of(struct machine *m, struct cfi_operation next)
{
	const struct state *state = m->state;
	struct value value;

	switch (next.op) {
	case DW_OP_constu:
		return value_constant(next.number);
	case DW_OP_bregx:
		if (next.reg == CFI_VLENB)
			return value_plus(state->roles, VALUE_VLENB,
					  next.number);
		return next.reg < CFI_COLUMNS ?
			       value_plus(state->roles, state->reg[next.reg],
					  next.number) :
			       VALUE_UNRELATED;
	case DW_OP_deref:
		return state_load(state, pop(m));
	case DW_OP_dup:
		value = pop(m);
		push(m, value);
		return value;
	case DW_OP_drop:
		pop(m);
		return pop(m);
	case DW_OP_plus_uconst:
		return value_plus(state->roles, pop(m), next.number);
	default:
		return combine(m, next.op);
	}
}

bool expression_evaluate(const struct state *state, struct cfi_rule rule,
			 const struct value *cfa, struct value *result)
{
	struct machine m = { .state = state,
			     .code = { rule.expression, (size_t)rule.offset,
				       .is_big_endian =
					       state->abi->is_big_endian } };

	if (cfa)
		push(&m, *cfa);
	while (m.code.left && !m.code.failed)
		push(&m, result_of(&m, cfi_next_operation(&m.code)));
	*result = pop(&m);
	return !m.code.failed;
}
