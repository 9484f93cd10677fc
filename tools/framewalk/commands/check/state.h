/* What the registers and the stack hold before an instruction, on every path to it. */
#pragma once

#include "commands/check/code.h"
#include "commands/check/value.h"

struct slot {
	struct value address, value;
};

#define STATE_SLOTS 48

struct state {
	const struct cfi_abi *abi;
	struct value_roles roles;
	unsigned int link; /* the register that had the return address */
	struct value reg[CFI_COLUMNS];
	/* Entry values that may have been stored where we cannot see. */
	uint64_t leaked;
	/* A word that is not listed holds no entry value, but for those. */
	unsigned int slot_count;
	struct slot slot[STATE_SLOTS];
};

void state_enter(struct state *state, const struct cfi_abi *abi,
		 unsigned int link);

/* How far sp is below its value at the entry; or this, if that is not known. */
#define STATE_ANY_DEPTH INT64_MAX
int64_t state_depth(const struct state *state);

/* Whether register `reg` may hold what `original` did at the entry. */
static inline bool state_may_hold(const struct state *state, unsigned int reg,
				  unsigned int original)
{
	return value_may_be(state->roles, state->reg[reg]) & CFI_BIT(original);
}

/* Whether the link register or any slot may still hold the return address. */
bool state_may_have_link(const struct state *state);

/* NULL unless that word is listed. */
const struct slot *state_slot(const struct state *state, struct value address);
struct value state_load(const struct state *state, struct value address);
void state_store(struct state *state, const struct insn *insn,
		 struct value address, struct value value);
void state_leak(struct state *state, struct value value);

/* A callee that returns through `link` has run, and has kept to the ABI. */
void state_return(struct state *state, unsigned int link);

/* Keeps in `state` what holds for `other` too. Returns whether it has changed. */
bool state_merge(struct state *state, const struct state *other);

/* ---- execute.c ---- */

/* a + b + number. Either register may be NO_REG. */
struct value state_sum(const struct state *state, unsigned int a,
		       unsigned int b, uint64_t number);

/*
 * If the instruction saves a register at an unknown address, or moves sp to one,
 * names that address after `pc`. Words can then be listed there too.
 */
void state_name_address(struct state *state, const struct insn *insn,
			uint64_t pc);

/* Does all of an instruction but the transfer of control. */
void state_execute(struct state *state, const struct instruction *instruction);
