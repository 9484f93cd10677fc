/*
 * Follows each function's code from its entry, its callees first, and judges the
 * stated row at each instruction that it has reached.
 */
#pragma once

#include "commands/check/compare.h"

/* One rule that is wrong at one instruction. */
struct fault {
	uint64_t pc;
	unsigned int column;
	struct right_rule instead;
	bool is_at_call; /* an exception would use it */
	bool is_released; /* on the way here, the frame has begun to be undone */
};
typedef ARRAY(struct fault) fault_list;

/* The registers that are judged, besides the CFA. */
static inline uint64_t verdicts_columns(const struct code *code,
					const struct stated *stated)
{
	const struct cfi_abi *abi = &code->abi;

	return stated->columns &
	       (abi->saved | CFI_BIT(abi->link) | CFI_BIT(abi->sp));
}

/* Fills in the verdicts of the code's spots. */
fault_list verdicts_find(const struct code *code, const struct stated *stated);
