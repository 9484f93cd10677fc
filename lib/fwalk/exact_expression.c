/* Evaluates a DWARF expression, of any bytes, on the frame that a walk is at. */
#define WALK_HAS_EXTRAS 1

#include "exact_extras.h"
#include "recipe.h"

#define DEPTH 16

/* An expression may branch backward. */
#define MAX_OPERATIONS 1024

struct machine {
	const struct walk *walk;
	struct reader whole, rest;
	uint64_t stack[DEPTH];
	unsigned int depth;
	enum fwalk_stop stop; /* GO_ON until something fails */
};

static uint64_t fail(struct machine *m, enum fwalk_stop stop)
{
	if (m->stop == GO_ON)
		m->stop = stop;
	return 0;
}

static void push(struct machine *m, uint64_t value)
{
	if (m->depth == DEPTH)
		fail(m, FWALK_STOP_UNSUPPORTED);
	else
		m->stack[m->depth++] = value;
}

static uint64_t pick(struct machine *m, uint64_t index)
{
	return index < m->depth ? m->stack[m->depth - 1 - index] :
				  fail(m, FWALK_STOP_UNSUPPORTED);
}

static uint64_t pop(struct machine *m)
{
	return m->depth ? m->stack[--m->depth] :
			  fail(m, FWALK_STOP_UNSUPPORTED);
}

static uint64_t read_register(struct machine *m, uint64_t number)
{
	int reg = isa_dwarf_register(number);
	uint64_t value = m->walk->target->vlenb;

	if (reg < 0 && (number != ISA_DWARF_VLENB || !value))
		return fail(m, FWALK_STOP_UNSUPPORTED);
	if (reg >= 0 &&
	    !read_place(m->walk, place_in_register((unsigned int)reg), 0,
			&value))
		return fail(m, FWALK_STOP_LOST_REGISTER);
	return value;
}

static uint64_t read_memory(struct machine *m, uint64_t address, uint64_t size)
{
	uint64_t word;

	if (size - 1 >= sizeof(word))
		return fail(m, FWALK_STOP_UNSUPPORTED);
	if (!read_word(&m->walk->target->memory, address, &word))
		return fail(m, FWALK_STOP_UNREADABLE);
	return ISA_BIG_ENDIAN ? word >> (64 - 8 * size) :
				widen(word, (unsigned int)size, false);
}

static void go_to(struct machine *m, bool taken)
{
	uint64_t distance = widen(fwalk_read_number(&m->rest, 2), 2, true);
	uint64_t to = m->whole.rest.size - m->rest.rest.size + distance;

	if (!taken || m->rest.failed)
		return;
	m->rest = m->whole;
	reader_skip(&m->rest, to);
}

static uint64_t divide(struct machine *m, unsigned int op, uint64_t left,
		       uint64_t right)
{
	if (!right)
		return fail(m, FWALK_STOP_UNSUPPORTED);
	if (op == DW_OP_mod)
		return left % right;
	return right == UINT64_MAX ? -left :
				     (uint64_t)((int64_t)left / (int64_t)right);
}

static uint64_t combine(struct machine *m, unsigned int op)
{
	uint64_t right = pop(m), left = pop(m);

	/* clang-format off */
	switch (op) {
	case DW_OP_and:   return left & right;
	case DW_OP_or:    return left | right;
	case DW_OP_xor:   return left ^ right;
	case DW_OP_plus:  return left + right;
	case DW_OP_minus: return left - right;
	case DW_OP_mul:   return left * right;
	case DW_OP_div:
	case DW_OP_mod:   return divide(m, op, left, right);
	case DW_OP_shl:   return left << right % 64;
	case DW_OP_shr:   return left >> right % 64;
	case DW_OP_shra:  return (uint64_t)((int64_t)left >> right % 64);
	case DW_OP_eq:    return left == right;
	case DW_OP_ne:    return left != right;
	case DW_OP_ge:    return (int64_t)left >= (int64_t)right;
	case DW_OP_gt:    return (int64_t)left > (int64_t)right;
	case DW_OP_le:    return (int64_t)left <= (int64_t)right;
	case DW_OP_lt:    return (int64_t)left < (int64_t)right;
	default:          return fail(m, FWALK_STOP_UNSUPPORTED);
	}
	/* clang-format on */
}

/* The operations that push one value, and give it. */
static uint64_t compute(struct machine *m, unsigned int op)
{
	uint64_t value;

	switch (op) {
	case DW_OP_lit0 ... DW_OP_lit0 + 31:
		return op - DW_OP_lit0;
	case DW_OP_addr:
		return fwalk_read_number(&m->rest, 8);
	case DW_OP_const1u ... DW_OP_consts:
		return fwalk_read_dwarf_constant(&m->rest, op);
	case DW_OP_reg0 ... DW_OP_reg0 + 31:
		return read_register(m, op - DW_OP_reg0);
	case DW_OP_regx:
		return read_register(m, fwalk_read_uleb(&m->rest));
	case DW_OP_breg0 ... DW_OP_breg0 + 31:
	case DW_OP_bregx:
		value = read_register(m, op == DW_OP_bregx ?
						 fwalk_read_uleb(&m->rest) :
						 op - DW_OP_breg0);
		return value + fwalk_read_sleb(&m->rest);
	case DW_OP_dup:
	case DW_OP_over:
		return pick(m, op == DW_OP_over);
	case DW_OP_pick:
		return pick(m, fwalk_read_number(&m->rest, 1));
	case DW_OP_deref:
		return read_memory(m, pop(m), 8);
	case DW_OP_deref_size:
		return read_memory(m, pop(m), fwalk_read_number(&m->rest, 1));
	case DW_OP_abs:
		value = pop(m);
		return (int64_t)value < 0 ? -value : value;
	case DW_OP_neg:
		return -pop(m);
	case DW_OP_not:
		return ~pop(m);
	case DW_OP_plus_uconst:
		return pop(m) + fwalk_read_uleb(&m->rest);
	default:
		return combine(m, op);
	}
}

/* Moves the top of the stack down, below `count` others. */
static void bury(struct machine *m, unsigned int count)
{
	uint64_t top = pick(m, 0);

	pick(m, count);
	for (unsigned int i = 0; m->stop == GO_ON && i <= count; i++)
		m->stack[m->depth - 1 - i] = i < count ? pick(m, i + 1) : top;
}

static void operate(struct machine *m)
{
	unsigned int op = (unsigned int)fwalk_read_number(&m->rest, 1);

	if (op == DW_OP_drop)
		pop(m);
	else if (op == DW_OP_swap || op == DW_OP_rot)
		bury(m, op == DW_OP_swap ? 1 : 2);
	else if (op == DW_OP_skip || op == DW_OP_bra)
		go_to(m, op == DW_OP_skip || pop(m));
	else if (op != DW_OP_nop)
		push(m, compute(m, op));
}

enum fwalk_stop fwalk_exact_evaluate(const struct walk *walk,
				     struct reader expression,
				     const uint64_t *cfa, uint64_t *result)
{
	struct machine m;
	int operations = 0;

	m.walk = walk;
	m.whole = m.rest = expression;
	m.depth = 0;
	m.stop = GO_ON;
	if (cfa)
		push(&m, *cfa);
	while (m.rest.rest.size && m.stop == GO_ON &&
	       operations++ < MAX_OPERATIONS)
		operate(&m);
	if (m.rest.failed || m.rest.rest.size)
		fail(&m, FWALK_STOP_UNSUPPORTED);
	*result = pop(&m);
	return m.stop;
}
