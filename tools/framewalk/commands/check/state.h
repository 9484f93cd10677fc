/*
 * What the registers and the stack hold before an instruction, on every path to it.
 *
 * The table builder needs one place that holds a value. To call a rule wrong we must
 * know more: that the place which it names does *not* hold that value. So a value
 * that is not known exactly still says which of the caller's values it may be.
 */
#pragma once

#include "commands/check/code.h"

#define VALUE_CONSTANT 64
#define VALUE_INEXACT 65

struct value {
	/* A register, whose value at the function's entry is meant; or one of those two. */
	uint32_t base;
	/* What is added to that. If inexact: the set of entry values that it may be. */
	uint64_t number;
};

/* The word at `offset` from sp at the entry. */
struct slot {
	int64_t offset;
	struct value value;
};

#define STATE_SLOTS 48

struct state {
	const struct cfi_abi *abi;
	unsigned int link; /* the register that had the return address */
	struct value reg[CFI_COLUMNS];
	/* Entry values that may have been stored where we cannot see. */
	uint64_t leaked;
	/* A word that is not listed holds no entry value, but for those. */
	unsigned int slot_count;
	struct slot slot[STATE_SLOTS];
};

static inline struct value value_entry(unsigned int reg)
{
	return (struct value){ reg, 0 };
}

static inline bool value_equal(struct value a, struct value b)
{
	return a.base == b.base && a.number == b.number;
}

struct value value_plus(const struct state *state, struct value value,
			uint64_t number);

/* The entry values that it may be. With sp among them, it may point into the stack. */
uint64_t value_may_be(const struct state *state, struct value value);

void state_enter(struct state *state, const struct cfi_abi *abi,
		 unsigned int link);

/* How far sp is below its value at the entry; or this, if that is not known. */
#define STATE_ANY_DEPTH INT64_MAX
int64_t state_depth(const struct state *state);

/* Whether the link register or any slot may still hold the return address. */
bool state_may_have_link(const struct state *state);

/* a + b + number. Either register may be NO_REG. */
struct value state_sum(const struct state *state, unsigned int a,
		       unsigned int b, uint64_t number);
struct value state_load(const struct state *state, struct value address);

/* Does all of an instruction but the transfer of control. */
void state_execute(struct state *state, const struct instruction *instruction);

/* An ordinary callee has run, and has kept to the ABI. */
void state_return(struct state *state);

/* Keeps in `state` what holds for `other` too. Returns whether it has changed. */
bool state_merge(struct state *state, const struct state *other);
