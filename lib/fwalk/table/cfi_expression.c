/*
 * Reduces a DWARF expression to a register plus a constant, with at most one
 * load. An ordinary rule can hold that, and any other expression needs a recipe.
 */
#include "cfi.h"
#include "recipe.h"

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
	unsigned int op = (unsigned int)fwalk_read_number(reader, 1);

	switch (op) {
	case DW_OP_lit0 ... DW_OP_lit0 + 31:
		return push(stack, TERM_CONSTANT, op - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(stack, TERM_CONSTANT,
			    fwalk_read_dwarf_constant(reader, op));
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

/* Reads one operation. Returns the DWARF number of its register, if it has one. */
static uint64_t next_register(struct reader *reader)
{
	unsigned int op = (unsigned int)fwalk_read_number(reader, 1);
	uint64_t number = NOWHERE;

	if (op >= DW_OP_reg0 && op < DW_OP_regx)
		number = (op - DW_OP_reg0) % 32;
	else if (op == DW_OP_regx || op == DW_OP_bregx)
		number = fwalk_read_uleb(reader);
	else if (op >= DW_OP_const1u && op <= DW_OP_consts)
		fwalk_read_dwarf_constant(reader, op);
	else if (op == DW_OP_addr)
		reader_skip(reader, 8);
	else if (op == DW_OP_skip || op == DW_OP_bra)
		reader_skip(reader, 2);
	else if (op == DW_OP_pick || op == DW_OP_deref_size)
		reader_skip(reader, 1);
	if (op == DW_OP_plus_uconst || op == DW_OP_bregx ||
	    (op >= DW_OP_breg0 && op < DW_OP_regx))
		fwalk_read_sleb(reader);
	return number;
}

uint32_t fwalk_cfi_registers(struct reader expression)
{
	uint32_t set = 0;

	while (expression.rest.size) {
		int reg = isa_dwarf_register(next_register(&expression));

		if (reg >= 0)
			set |= REG_BIT(reg);
	}
	return set;
}
