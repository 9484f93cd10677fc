/*
 * Reduces a DWARF expression to a register plus a constant, with at most one
 * load. That is what a rule can hold, and what stack-switching and realigning
 * code asks for.
 */
#include "cfi.h"

enum {
	DW_OP_deref = 0x06,
	DW_OP_const1u = 0x08, /* to const8s, in pairs of unsigned and signed */
	DW_OP_const8s = 0x0f,
	DW_OP_constu = 0x10,
	DW_OP_consts = 0x11,
	DW_OP_dup = 0x12,
	DW_OP_drop = 0x13,
	DW_OP_minus = 0x1c,
	DW_OP_mul = 0x1e,
	DW_OP_plus = 0x22,
	DW_OP_plus_uconst = 0x23,
	DW_OP_lit0 = 0x30,
	DW_OP_breg0 = 0x70,
	DW_OP_bregx = 0x92,
	DW_OP_nop = 0x96,
};

#define DEPTH 8

struct stack {
	struct term term[DEPTH];
	unsigned int depth;
};

static bool push(struct stack *stack, int reg, uint64_t offset)
{
	if (stack->depth == DEPTH)
		return false;
	stack->term[stack->depth++] =
		(struct term){ .reg = reg, .offset = offset };
	return true;
}

static bool push_register(struct stack *stack, uint64_t number,
			  struct reader *reader)
{
	int reg = isa_dwarf_register(number);

	return reg >= 0 && push(stack, reg, fwalk_read_sleb(reader));
}

static bool combine(struct stack *stack, unsigned int op)
{
	struct term *left, right;

	if (stack->depth < 2)
		return false;
	right = stack->term[--stack->depth];
	left = &stack->term[stack->depth - 1];
	if (op == DW_OP_plus && left->reg == TERM_CONSTANT) {
		right.offset += left->offset;
		*left = right;
		return true;
	}
	if (op == DW_OP_mul)
		left->offset *= right.offset;
	else
		left->offset += op == DW_OP_plus ? right.offset : -right.offset;
	return right.reg == TERM_CONSTANT &&
	       (op != DW_OP_mul || left->reg == TERM_CONSTANT);
}

static bool change_top(struct stack *stack, unsigned int op,
		       struct reader *reader)
{
	struct term *top;

	if (!stack->depth)
		return false;
	top = &stack->term[stack->depth - 1];
	switch (op) {
	case DW_OP_plus_uconst:
		top->offset += fwalk_read_uleb(reader);
		return true;
	case DW_OP_deref:
		if (top->indirect || top->reg == TERM_CONSTANT)
			return false;
		*top = (struct term){ top->reg, true, top->offset, 0 };
		return true;
	case DW_OP_dup:
		if (!push(stack, TERM_CONSTANT, 0))
			return false;
		top[1] = top[0];
		return true;
	case DW_OP_drop:
		stack->depth--;
		return true;
	default:
		return false;
	}
}

static bool operate(struct stack *stack, struct reader *reader)
{
	unsigned int op = (unsigned int)fwalk_read_number(reader, 1), size;

	switch (op) {
	case DW_OP_lit0 ... DW_OP_lit0 + 31:
		return push(stack, TERM_CONSTANT, op - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_const8s:
		size = 1u << (op - DW_OP_const1u) / 2;
		return push(stack, TERM_CONSTANT,
			    widen(fwalk_read_number(reader, size), size,
				  op & 1));
	case DW_OP_constu:
		return push(stack, TERM_CONSTANT, fwalk_read_uleb(reader));
	case DW_OP_consts:
		return push(stack, TERM_CONSTANT, fwalk_read_sleb(reader));
	case DW_OP_breg0 ... DW_OP_breg0 + 31:
		return push_register(stack, op - DW_OP_breg0, reader);
	case DW_OP_bregx:
		return push_register(stack, fwalk_read_uleb(reader), reader);
	case DW_OP_plus:
	case DW_OP_minus:
	case DW_OP_mul:
		return combine(stack, op);
	case DW_OP_nop:
		return true;
	default:
		return change_top(stack, op, reader);
	}
}

bool fwalk_cfi_expression(struct reader expression, bool starts_with_cfa,
			  struct term *result)
{
	struct stack stack;

	stack.depth = 0;
	if (starts_with_cfa)
		push(&stack, TERM_CFA, 0);
	while (expression.rest.size) {
		if (!operate(&stack, &expression))
			return false;
	}
	if (expression.failed || !stack.depth)
		return false;
	*result = stack.term[stack.depth - 1];
	return true;
}
