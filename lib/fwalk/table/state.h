/*
 * What is known, before an instruction, of every register and of a few stack
 * slots, on all paths from the function's entry. It is said in terms of that
 * entry: "sp is 48 lower than it was", "this slot holds what ra held".
 */
#ifndef FWALK_STATE_H
#define FWALK_STATE_H

#include "survey.h"
#include "value.h"

/* The return address, sp, the carried registers, and a few copies. */
#define MAX_SLOTS (CARRIED + 7)

/* A pretend register, which holds the return address of a call to millicode. */
#define MILLICODE_LINK FWALK_REGISTERS

/* The word at `offset` from entry sp, or from the side area's origin. */
struct slot {
	int32_t offset;
	uint8_t reg; /* it holds what this register held at entry */
	bool is_side;
};

enum state_flag {
	/* On every path, the CFI has kept up with each write to its base. */
	STATE_CFI_CURRENT = 0x01,
	/* On every path, sp has been set from the frame's base since any wild jump. */
	STATE_SP_RESET = 0x10,
	/* On some path, the function has overwritten its return address, */
	STATE_LINK_REPLACED = 0x02,
	/* or has taken another sp that is assumed to lead to a like frame. */
	STATE_SWITCHED = 0x04,
	/* The function returns to an instruction that was interrupted. */
	STATE_INTERRUPTS = 0x08,
	/* On some path, it has stored its return address off the frame. */
	STATE_LINK_ASIDE = 0x20,
};

#define STATE_ON_EVERY_PATH (STATE_CFI_CURRENT | STATE_SP_RESET)

struct state {
	value reg[FWALK_REGISTERS]; /* change them with state_write() */
	/*
	 * The side area is one piece of memory off the frame where the return
	 * address or sp is kept: another stack, say, or a shadow call stack.
	 */
	value side_origin; /* SIDE or CONSTANT; UNKNOWN if there is none */
	value side_sp; /* the STACK value in its slot for sp */
	uint32_t known; /* the set of registers that are not UNKNOWN */
	struct slot slot[MAX_SLOTS];
	uint32_t slot_count;
	uint32_t tracked; /* the registers whose slots are worth noting */
	/* Just after an unsigned range check: how many values pass it, else 0. */
	uint32_t limit;
	uint8_t checked; /* the register that it checked */
	uint8_t link; /* held the return address at entry; NO_REG if none did */
	uint8_t rank;
	uint8_t flags;
	/*
	 * Set by any change that may make a rule wrong. A new slot does not, so a
	 * prologue's saves share one row.
	 */
	bool frame_changed;
};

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

static inline bool state_on_stack(const struct state *state, unsigned int reg)
{
	return value_kind(state->reg[reg]) == STACK;
}

static inline void state_set_flag(struct state *state, enum state_flag flag,
				  bool on)
{
	state->flags = (uint8_t)(on ? state->flags | flag :
				      state->flags & ~(unsigned int)flag);
}

/* state.c */
void fwalk_state_enter(struct state *state, const struct survey *survey,
		       unsigned int link, enum rank rank);
void fwalk_state_copy(struct state *to, const struct state *from);
bool fwalk_state_meet(struct state *state, const struct state *other);
void fwalk_state_simplify(struct state *state);
/* Sets the offset and area of `slot` to an address, if it is in either area. */
bool fwalk_state_locate(const struct state *state, value address,
			struct slot *slot);
value fwalk_state_slot_value(const struct state *state, struct slot at);
void fwalk_state_add_slot(struct state *state, struct slot slot);
void fwalk_state_drop_slot(struct state *state, unsigned int i);
void fwalk_state_drop_slots(struct state *state, bool is_side, int64_t low,
			    int64_t high);
void fwalk_state_move_sp(struct state *state, value sp);

/* execute.c */
value fwalk_state_sum(const struct state *state, unsigned int a, unsigned int b,
		      uint64_t constant);
value fwalk_state_destination(const struct state *state,
			      const struct insn *insn);
void fwalk_state_execute(struct state *state, const struct insn *insn,
			 const struct fwalk_program *program);
bool fwalk_read_constant(const struct fwalk_program *program, uint64_t address,
			 unsigned int size, uint64_t *number);

/* describe.c */
bool fwalk_state_holds(const struct state *state, unsigned int reg);
bool fwalk_state_has_side_slot(const struct state *state, unsigned int reg);
bool fwalk_state_has_base(const struct state *state);
bool fwalk_state_has_rule(const struct state *state);
bool fwalk_states_clash(const struct state *a, const struct state *b);
struct rule fwalk_state_rule(const struct state *state, struct survey *survey,
			     bool cautious);

/* adopt.c: what a state takes from the CFI. */
bool fwalk_cfi_direct(const struct survey *survey, uint64_t pc,
		      struct rule *rule);
bool fwalk_cfi_agrees(const struct state *state, const struct rule *rule);
void fwalk_cfi_adopt(struct state *state, const struct survey *survey,
		     const struct rule *rule, const struct rule *before);
void fwalk_cfi_consult(struct state *state, const struct survey *survey,
		       uint64_t pc);
void fwalk_cfi_find_link(struct state *state, const struct survey *survey,
			 uint64_t pc, value address, unsigned int size);
bool fwalk_cfi_is_usable(const struct state *state, const struct rule *rule);

#endif
