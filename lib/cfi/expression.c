/* DWARF expressions without branches: constants, registers, loads and arithmetic. */
#include "lib/cfi/cfi.h"

#define DEPTH 16

enum {
	DW_OP_deref = 0x06,
	DW_OP_const1u = 0x08,
	DW_OP_const8s = 0x0f,
	DW_OP_constu,
	DW_OP_consts,
	DW_OP_dup,
	DW_OP_drop,
	DW_OP_and = 0x1a,
	DW_OP_minus = 0x1c,
	DW_OP_mul = 0x1e,
	DW_OP_or = 0x21,
	DW_OP_plus,
	DW_OP_plus_uconst,
	DW_OP_shl,
	DW_OP_shr,
	DW_OP_xor = 0x27,
	DW_OP_lit0 = 0x30,
	DW_OP_breg0 = 0x70,
	DW_OP_bregx = 0x92,
};

struct machine {
	struct cfi_bytes code;
	const struct cfi_thread *thread;
	uint64_t stack[DEPTH];
	unsigned int depth;
};

static void push(struct machine *m, uint64_t value)
{
	m->code.failed |= m->depth == DEPTH;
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
static uint64_t result_of(struct machine *m, unsigned int op)
{
	const struct cfi_thread *thread = m->thread;
	struct cfi_bytes *code = &m->code;
	uint64_t value = 0, operand;
	unsigned int size;

	switch (op) {
	case DW_OP_deref:
		operand = pop(m);
		code->failed |= !thread->word(thread->context, operand, &value);
		return value;
	case DW_OP_const1u ... DW_OP_const8s:
		size = 1u << (op - DW_OP_const1u) / 2;
		value = cfi_number(code, size);
		return op & 1 ? cfi_extend(value, 8 * size) : value;
	case DW_OP_constu ... DW_OP_consts:
		return cfi_leb(code, op == DW_OP_consts);
	case DW_OP_dup:
		value = pop(m);
		push(m, value);
		return value;
	case DW_OP_drop:
		pop(m);
		return pop(m);
	case DW_OP_plus_uconst:
		value = pop(m);
		return value + cfi_leb(code, false);
	case DW_OP_lit0 ... DW_OP_lit0 + 31:
		return op - DW_OP_lit0;
	case DW_OP_breg0 ... DW_OP_breg0 + 31:
	case DW_OP_bregx:
		operand = op == DW_OP_bregx ? cfi_leb(code, false) :
					      op - DW_OP_breg0;
		code->failed |= !thread->reg(thread->context, operand, &value);
		return value + cfi_leb(code, true);
	default:
		return combine(m, op);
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
		push(&m, result_of(&m, (unsigned int)cfi_number(&m.code, 1)));
	*result = pop(&m);
	return !m.code.failed;
}
