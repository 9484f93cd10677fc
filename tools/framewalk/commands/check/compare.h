/* Compares a stated row with what is known before one instruction. */
#pragma once

#include "commands/check/state.h"

/* A rule, to whose offset the CFA may add some times vlenb. */
struct right_rule {
	struct cfi_rule rule;
	int32_t vectors;
};

/* Sets of columns. The return address has that of the usual link register. */
struct comparison {
	uint64_t right, wrong; /* the others are undecided */
	struct right_rule instead[CFI_COLUMNS]; /* for each wrong one */
};

/*
 * Judges the CFA and `columns`. After a wrong CFA, no other rule means anything.
 * With `switches`, the CFI may be describing another thread's frame.
 */
void compare_row(struct comparison *result, const struct state *state,
		 const struct cfi_row *row, uint64_t columns, bool switches);

/* The row's rule for a column of such a set. */
struct cfi_rule compare_stated(const struct cfi_abi *abi,
			       const struct cfi_row *row, unsigned int column);

/* From expression.c: cfi_evaluate() on a state. False unless the result is exact. */
bool expression_evaluate(const struct state *state, struct cfi_rule rule,
			 const struct value *cfa, struct value *result);
