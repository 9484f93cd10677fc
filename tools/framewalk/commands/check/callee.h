/* What is assumed of the code that a call or a jump leads to. */
#pragma once

#include "commands/check/state.h"

/* Whether something calls it, or its first row is that of a function's entry. */
bool callee_is_entry(const struct code *code,
		     const struct stated_function *function);

/* Runs a callee that has another link register. False unless it plainly returns. */
bool callee_run_millicode(const struct code *code, struct state *state,
			  struct value target, uint64_t back);
