/*
 * What is known of a register or a word, in terms of the function's entry.
 *
 * The table builder needs one place that holds a value. To call a rule wrong we must
 * know more: that the place which it names does *not* hold that value. So a value
 * that is not known exactly still says which of the caller's values it may be.
 */
#pragma once

#include <stdbool.h>

#include "lib/cfi/abi.h"

enum {
	/* Below this, a base is a register, and means its value at the entry. */
	VALUE_CONSTANT = 64,
	VALUE_INEXACT,
	/* From here on, each stands for an unknown address, such as a new stack's. */
	VALUE_NAMED,
};

/* base + number + vectors * vlenb. If inexact, `number` is the set that it may be. */
struct value {
	uint32_t base;
	uint32_t vectors;
	uint64_t number;
};

/* The entry values that the sets have. With sp in one, it may point into a stack. */
struct value_roles {
	unsigned int sp;
	uint64_t judged;
};

static inline struct value value_entry(unsigned int reg)
{
	return (struct value){ .base = reg };
}

static inline struct value value_constant(uint64_t number)
{
	return (struct value){ .base = VALUE_CONSTANT, .number = number };
}

static inline struct value value_inexact(uint64_t may_be)
{
	return (struct value){ .base = VALUE_INEXACT, .number = may_be };
}

/* Whatever is computed from other values, or loaded from off the stack. */
#define VALUE_UNRELATED value_inexact(0)
#define VALUE_VLENB ((struct value){ .base = VALUE_CONSTANT, .vectors = 1 })

static inline bool value_equal(struct value a, struct value b)
{
	return a.base == b.base && a.vectors == b.vectors &&
	       a.number == b.number;
}

static inline bool value_is_entry(struct value value)
{
	return value.base < VALUE_CONSTANT && !value.vectors && !value.number;
}

static inline bool value_is_number(struct value value)
{
	return value.base == VALUE_CONSTANT && !value.vectors;
}

/* Whether they are a known number of bytes apart. */
static inline bool value_is_near(struct value a, struct value b)
{
	return a.base == b.base && a.base != VALUE_INEXACT &&
	       a.vectors == b.vectors;
}

static inline uint64_t value_may_be(struct value_roles roles,
				    struct value value)
{
	if (value.base == VALUE_INEXACT)
		return value.number;
	if (value.base == roles.sp || value.base >= VALUE_NAMED)
		return CFI_BIT(roles.sp);
	return value_is_entry(value) ? CFI_BIT(value.base) & roles.judged : 0;
}

static inline struct value value_either(struct value_roles roles,
					struct value a, struct value b)
{
	if (value_equal(a, b))
		return a;
	return value_inexact(value_may_be(roles, a) | value_may_be(roles, b));
}

/* The result of some operation that is not modelled. */
static inline struct value value_derived(struct value_roles roles,
					 struct value a, struct value b)
{
	return value_inexact((value_may_be(roles, a) | value_may_be(roles, b)) &
			     CFI_BIT(roles.sp));
}

static inline struct value value_sum(struct value_roles roles, struct value a,
				     struct value b)
{
	struct value other = a.base == VALUE_CONSTANT ? b : a;
	struct value term = a.base == VALUE_CONSTANT ? a : b;

	if (value_equal(term, value_constant(0)))
		return other;
	if (term.base != VALUE_CONSTANT || other.base == VALUE_INEXACT)
		return value_derived(roles, a, b);
	other.number += term.number;
	other.vectors += term.vectors;
	return other;
}

static inline struct value value_plus(struct value_roles roles,
				      struct value value, uint64_t number)
{
	return value_sum(roles, value, value_constant(number));
}

static inline struct value value_product(struct value_roles roles,
					 struct value a, struct value b)
{
	if (a.base != VALUE_CONSTANT || b.base != VALUE_CONSTANT ||
	    (a.vectors && b.vectors))
		return value_derived(roles, a, b);
	return (struct value){
		VALUE_CONSTANT,
		(uint32_t)(a.vectors * b.number + b.vectors * a.number),
		a.number * b.number,
	};
}

static inline struct value value_difference(struct value_roles roles,
					    struct value a, struct value b)
{
	return value_sum(roles, a,
			 value_product(roles, b, value_constant(UINT64_MAX)));
}
