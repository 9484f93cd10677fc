/* Arithmetic on what is known of registers. */
#include "value.h"

static value vector_stack(uint64_t offset, uint64_t vectors)
{
	if (!vectors)
		return value_make(STACK, offset);
	if (vectors >> VECTOR_BITS || (int64_t)offset != (int32_t)offset)
		return UNKNOWN;
	return value_make(VECTOR_STACK, offset << VECTOR_BITS | vectors);
}

value fwalk_value_offset(value v, uint64_t constant)
{
	unsigned int kind = value_kind(v);

	if (!constant)
		return v;
	if (kind == CONSTANT || kind == STACK || kind == INDEXED ||
	    kind == SIDE)
		return value_make(kind, (uint64_t)value_number(v) + constant);
	if (kind == VECTOR_STACK)
		return vector_stack((uint64_t)value_offset(v) + constant,
				    (uint64_t)value_vectors(v));
	return UNKNOWN;
}

static value plus_vectors(value v, int64_t count)
{
	if (value_kind(v) == VECTORS)
		return value_make(VECTORS, (uint64_t)(value_number(v) + count));
	if (value_kind(v) != STACK && value_kind(v) != VECTOR_STACK)
		return UNKNOWN;
	return vector_stack((uint64_t)value_offset(v),
			    (uint64_t)(value_vectors(v) - count));
}

/* The sum of two registers may be the look-up of a switch. */
static value plus_constant(value v, uint64_t number)
{
	unsigned int kind = value_kind(v);

	if (!number || kind == CONSTANT || kind == STACK ||
	    kind == VECTOR_STACK || kind == SIDE)
		return fwalk_value_offset(v, number);
	if ((v & (ELEMENT | ELEMENT_RELATIVE)) == ELEMENT &&
	    (uint64_t)value_number(v) == number)
		return v | ELEMENT_RELATIVE;
	return value_make(INDEXED, number);
}

value fwalk_value_sum(value a, value b)
{
	if (value_kind(b) == CONSTANT)
		return plus_constant(a, (uint64_t)value_number(b));
	if (value_kind(a) == CONSTANT)
		return plus_constant(b, (uint64_t)value_number(a));
	if (value_kind(b) == VECTORS)
		return plus_vectors(a, value_number(b));
	if (value_kind(a) == VECTORS)
		return plus_vectors(b, value_number(a));
	return UNKNOWN;
}

value fwalk_value_difference(value a, value b)
{
	if (value_kind(b) == CONSTANT)
		return fwalk_value_offset(a, -(uint64_t)value_number(b));
	if (value_kind(b) == VECTORS)
		return plus_vectors(a, -value_number(b));
	return UNKNOWN;
}

value fwalk_value_product(value a, value b)
{
	value v = value_kind(b) == CONSTANT ? a : b;
	value factor = value_kind(b) == CONSTANT ? b : a;

	if (value_kind(factor) != CONSTANT ||
	    (value_kind(v) != CONSTANT && value_kind(v) != VECTORS))
		return UNKNOWN;
	return value_make(value_kind(v),
			  (uint64_t)value_number(v) *
				  (uint64_t)value_number(factor));
}
