/*
 * What is known, before an instruction, of every register and of a few stack
 * slots, on all paths from the function's entry. It is said in terms of that
 * entry: "sp is 48 lower than it was", "this slot holds what ra held".
 */
#ifndef FWALK_STATE_H
#define FWALK_STATE_H

#include "survey.h"

/* A kind in the low byte, and a signed number above it. */
typedef uint64_t value;

enum value_kind {
	UNKNOWN,
	CONSTANT,
	STACK, /* sp at entry, plus the number */
	ENTRY, /* what the numbered register held at entry */
	STALE_LINK, /* what a call that has returned left in its link register */
	INDEXED, /* the number, plus something unknown */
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

/* The return address, sp, the carried registers, and a few copies. */
#define MAX_SLOTS (CARRIED + 5)

struct state {
	value reg[FWALK_REGISTERS]; /* change them with state_write() */
	uint32_t known; /* the set of those that are not UNKNOWN */
	/* The word at entry sp + offset holds what `reg` held at entry. */
	struct slot {
		int32_t offset;
		uint32_t reg;
	} slot[MAX_SLOTS];
	uint32_t slot_count;
	uint32_t tracked; /* the registers whose slots are worth noting */
	/* Just after an unsigned range check: how many values pass it, else 0. */
	uint32_t limit;
	uint8_t link; /* held the return address at entry; NO_REG if none did */
	uint8_t rank;
	/*
	 * Set by any change that may make a rule wrong. A new slot does not, so a
	 * prologue's saves share one row.
	 */
	bool frame_changed;
};

/* The lowest member of a set. RV64I cannot count zeros, so this hashes. */
static inline unsigned int lowest(uint32_t set)
{
	static const uint8_t position[32] = { 0,  1,  2,  6,  3,  11, 7,  16,
					      4,  14, 12, 21, 8,  23, 17, 26,
					      31, 5,  10, 15, 13, 20, 22, 25,
					      30, 9,  19, 24, 29, 18, 28, 27 };

	return position[(set & -set) * 0x04653adfu >> 27];
}

static inline bool value_is_of_frame(value v)
{
	return value_kind(v) == STACK || value_kind(v) == ENTRY;
}

static inline void state_write(struct state *state, unsigned int reg, value v)
{
	value old = state->reg[reg];

	if (v == old)
		return;
	state->frame_changed |= value_is_of_frame(v) || value_is_of_frame(old);
	state->reg[reg] = v;
	if (v)
		state->known |= REG_BIT(reg);
	else
		state->known &= ~REG_BIT(reg);
}

static inline void state_forget(struct state *state, uint32_t registers)
{
	for (uint32_t set = registers & state->known; set; set &= set - 1)
		state_write(state, lowest(set), UNKNOWN);
}

/* Is the return address in the register that it arrived in? */
static inline bool state_link_intact(const struct state *state)
{
	return state->link != NO_REG &&
	       state->reg[state->link] == value_at_entry(state->link);
}

static inline bool state_sp_intact(const struct state *state)
{
	return state->reg[ISA_SP] == value_at_entry(ISA_SP);
}

/* As at an entry, so that a jump from here can be a tail call. */
static inline bool state_is_frameless(const struct state *state)
{
	return state_link_intact(state) && state_sp_intact(state);
}

static inline value state_read(const struct state *state, unsigned int reg)
{
	return reg == NO_REG ? value_make(CONSTANT, 0) : state->reg[reg];
}

/* state.c */
void fwalk_state_enter(struct state *state, const struct survey *survey,
		       unsigned int link, enum rank rank);
void fwalk_state_copy(struct state *to, const struct state *from);
bool fwalk_state_meet(struct state *state, const struct state *other);
void fwalk_state_simplify(struct state *state);
void fwalk_state_add_slot(struct state *state, int64_t offset,
			  unsigned int reg);
value fwalk_state_sum(const struct state *state, unsigned int a, unsigned int b,
		      uint64_t constant);
void fwalk_state_execute(struct state *state, const struct insn *insn,
			 const struct fwalk_program *program);
bool fwalk_read_constant(const struct fwalk_program *program, uint64_t address,
			 unsigned int size, uint64_t *number);

/* describe.c */
bool fwalk_state_holds(const struct state *state, unsigned int reg);
bool fwalk_state_has_rule(const struct state *state);
bool fwalk_states_clash(const struct state *a, const struct state *b);
struct rule fwalk_state_rule(const struct state *state,
			     const struct survey *survey, bool cautious);
void fwalk_state_adopt(struct state *state, const struct survey *survey,
		       const struct rule *rule, const struct rule *before);

#endif
