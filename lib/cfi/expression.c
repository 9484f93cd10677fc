/* DWARF expressions without branches: constants, registers, loads and arithmetic. */
#include "lib/cfi/cfi.h"

struct cfi_operation cfi_next_operation(struct cfi_bytes *code)
{
	unsigned int op = (unsigned int)cfi_number(code, 1), size;
	struct cfi_operation next = { .op = DW_OP_constu };

	switch (op) {
	case DW_OP_const1u ... DW_OP_const8s:
		size = 1u << (op - DW_OP_const1u) / 2;
		next.number = cfi_number(code, size);
		if (op & 1)
			next.number = cfi_extend(next.number, 8 * size);
		break;
	case DW_OP_constu ... DW_OP_consts:
		next.number = cfi_leb(code, op == DW_OP_consts);
		break;
	case DW_OP_lit0 ... DW_OP_lit0 + 31:
		next.number = op - DW_OP_lit0;
		break;
	case DW_OP_breg0 ... DW_OP_breg0 + 31:
	case DW_OP_bregx:
		next.op = DW_OP_bregx;
		next.reg = op == DW_OP_bregx ? cfi_leb(code, false) :
					       op - DW_OP_breg0;
		next.number = cfi_leb(code, true);
		break;
	default:
		next.op = op;
		if (op == DW_OP_plus_uconst)
			next.number = cfi_leb(code, false);
	}
	return next;
}

struct machine {
	struct cfi_bytes code;
	const struct cfi_thread *thread;
	uint64_t stack[CFI_STACK_DEPTH];
	unsigned int depth;
};

static void push(struct machine *m, uint64_t value)
{
	m->code.failed |= m->depth == CFI_STACK_DEPTH;
	if (!m->code.failed)
		m->stack[m->depth++] = value;
}

static uint64_t pop(struct machine *m)
{
	m->code.failed |= !m->depth;
	return m->code.failed ? 0 : m->stack[--m->depth];
}

static uint64_t combine(struct machine *m, unsigned int op)
{
	uint64_t b = pop(m), a = pop(m);

	/* clang-format off */
	switch (op) {
	case DW_OP_and:   return a & b;
	case DW_OP_minus: return a - b;
	case DW_OP_mul:   return a * b;
	case DW_OP_or:    return a | b;
	case DW_OP_plus:  return a + b;
	case DW_OP_shl:   return b < 64 ? a << b : 0;
	case DW_OP_shr:   return b < 64 ? a >> b : 0;
	case DW_OP_xor:   return a ^ b;
	default:          m->code.failed = true; return 0;
	}
	/* clang-format on */
}

/* The value that an operation pushes. */
static uint64_t result_of(struct machine *m, struct cfi_operation next)
{
	const struct cfi_thread *thread = m->thread;
	uint64_t value = 0, address;

	switch (next.op) {
	case DW_OP_constu:
		return next.number;
	case DW_OP_bregx:
		m->code.failed |=
			!thread->reg(thread->context, next.reg, &value);
		return value + next.number;
	case DW_OP_deref:
		address = pop(m);
		m->code.failed |=
			!thread->word(thread->context, address, &value);
		return value;
	case DW_OP_dup:
		value = pop(m);
		push(m, value);
		return value;
	case DW_OP_drop:
		pop(m);
		return pop(m);
	case DW_OP_plus_uconst:
		return pop(m) + next.number;
	default:
		return combine(m, next.op);
	}
}

bool cfi_evaluate(const struct cfi_rule *rule, const struct cfi_thread *thread,
		  const uint64_t *cfa, uint64_t *result)
{
	struct machine m = { .code = { rule->expression, (size_t)rule->offset,
				       .is_big_endian = thread->is_big_endian },
			     .thread = thread };

	if (cfa)
		push(&m, *cfa);
	while (m.code.left && !m.code.failed)
		push(&m, result_of(&m, cfi_next_operation(&m.code)));
	*result = pop(&m);
	return !m.code.failed;
}
