/* What the builder can know of a register's contents, and arithmetic on that. */
#ifndef FWALK_VALUE_H
#define FWALK_VALUE_H

#include "isa.h"

#include <stdbool.h>

/* A kind in the low byte, and a signed number above it. */
typedef uint64_t value;

enum value_kind {
	UNKNOWN,
	CONSTANT,
	STACK, /* sp at entry, plus the number */
	ENTRY, /* what the numbered register held at entry */
	STALE_LINK, /* in the link register, and no return address of ours */
	OTHER_SLOT, /* the same, but loaded from entry sp plus the number */
	INDEXED, /* the number, plus something unknown */
	SIDE, /* the origin of the side area (see state.h), plus the number */
	VECTORS, /* the number times vlenb */
	VECTOR_STACK, /* a STACK value less some vectors: see value_vectors() */
	/* One element of the table at the number; then that plus the number. */
	ELEMENT = 0x10,
	ELEMENT_32 = 0x01,
	ELEMENT_SIGNED = 0x02,
	ELEMENT_RELATIVE = 0x04,
};

static inline unsigned int value_kind(value v)
{
	return v & 0xff;
}

static inline int64_t value_number(value v)
{
	return (int64_t)v >> 8;
}

static inline value value_make(unsigned int kind, uint64_t number)
{
	value v = number << 8 | kind;

	return (uint64_t)value_number(v) == number ? v : UNKNOWN;
}

static inline value value_at_entry(unsigned int reg)
{
	return reg == ISA_SP ? value_make(STACK, 0) : value_make(ENTRY, reg);
}

/* What a call that has returned leaves in its link register. */
#define LINK_OF_CALLEE value_make(STALE_LINK, 0)
/* What code that is reached by an unknown way finds there. It may be data. */
#define LINK_OF_UNKNOWN value_make(STALE_LINK, 1)

#define VECTOR_BITS 12

/* A VECTOR_STACK value lies this many times vlenb below value_offset(). */
static inline int64_t value_vectors(value v)
{
	return value_kind(v) == VECTOR_STACK ?
		       value_number(v) & ((1 << VECTOR_BITS) - 1) :
		       0;
}

static inline int64_t value_offset(value v)
{
	return value_kind(v) == VECTOR_STACK ? value_number(v) >> VECTOR_BITS :
					       value_number(v);
}

/* Can a change from or to this value change a rule? */
static inline bool value_is_of_frame(value v)
{
	const unsigned int kinds = 1 << STACK | 1 << ENTRY | 1 << SIDE |
				   1 << VECTOR_STACK;

	return kinds >> value_kind(v) & 1;
}

/* value.c. Each gives UNKNOWN if no kind can express the result. */
value fwalk_value_offset(value v, uint64_t constant);
value fwalk_value_sum(value a, value b);
value fwalk_value_difference(value a, value b);
value fwalk_value_product(value a, value b);

#endif
