/* Executes instructions on what is known, and joins what two paths know. */
#include "state.h"

void fwalk_state_enter(struct state *state, const struct survey *survey,
		       unsigned int link, enum rank rank)
{
	state->slot_count = 0;
	state->limit = 0;
	state->link = (uint8_t)link;
	state->rank = (uint8_t)rank;
	state->tracked = REG_BIT(ISA_SP) | (link == NO_REG ? 0 : REG_BIT(link));
	for (unsigned int i = 0; i < survey->carried_count; i++)
		state->tracked |= REG_BIT(survey->carried[i]);
	/* If no call proves it so, the function may turn out to be millicode. */
	state->known = state->tracked |
		       (rank < RANK_CALLED ? ISA_OTHER_LINKS : 0);
	for (unsigned int reg = 0; reg < FWALK_REGISTERS; reg++)
		state->reg[reg] = state->known & REG_BIT(reg) ?
					  value_at_entry(reg) :
					  UNKNOWN;
	state->frame_changed = true;
}

/* An assignment this large would call memcpy, which we may not have. */
void fwalk_state_copy(struct state *to, const struct state *from)
{
#pragma GCC unroll 32
	for (unsigned int reg = 0; reg < FWALK_REGISTERS; reg++)
		to->reg[reg] = from->reg[reg];
	for (unsigned int i = 0; i < from->slot_count; i++)
		to->slot[i] = from->slot[i];
	to->slot_count = from->slot_count;
	to->tracked = from->tracked;
	to->limit = from->limit;
	to->link = from->link;
	to->rank = from->rank;
	to->known = from->known;
	to->frame_changed = true;
}

static value slot_value(const struct state *state, int64_t offset)
{
	for (unsigned int i = 0; i < state->slot_count; i++) {
		if (state->slot[i].offset == offset)
			return value_at_entry(state->slot[i].reg);
	}
	return UNKNOWN;
}

/* Paths through one prologue list their slots alike, hence the `hint`. */
static bool has_slot(const struct state *state, const struct slot *slot,
		     unsigned int hint)
{
	if (hint < state->slot_count &&
	    state->slot[hint].offset == slot->offset)
		return state->slot[hint].reg == slot->reg;
	return slot_value(state, slot->offset) == value_at_entry(slot->reg);
}

/* Keeps only what `other` knows too. Returns whether anything was lost. */
bool fwalk_state_meet(struct state *state, const struct state *other)
{
	bool changed = false;

	for (uint32_t set = state->known; set; set &= set - 1) {
		unsigned int reg = lowest(set);

		if (state->reg[reg] != other->reg[reg]) {
			state_write(state, reg, UNKNOWN);
			changed = true;
		}
	}
	for (unsigned int i = state->slot_count; i--;) {
		struct slot *slot = &state->slot[i];

		if (!has_slot(other, slot, i)) {
			*slot = state->slot[--state->slot_count];
			changed = true;
		}
	}
	if (state->limit && state->limit != other->limit) {
		state->limit = 0;
		changed = true;
	}
	return changed;
}

static bool is_irrelevant(const struct state *state, unsigned int reg)
{
	value v = state->reg[reg], sp = state->reg[ISA_SP];

	if (value_kind(v) == CONSTANT)
		return value_number(v) >= -1 && value_number(v) <= 1;
	return value_kind(v) == STACK && value_kind(sp) == STACK &&
	       value_number(v) > value_number(sp) &&
	       ISA_GENERAL & REG_BIT(reg) && !(ISA_PRESERVED & REG_BIT(reg));
}

/*
 * Between blocks, forgets counters, flags, and pointers to locals in scratch
 * registers. No frame depends on them, and each would send a loop round again.
 */
void fwalk_state_simplify(struct state *state)
{
	uint32_t set = state->known & ~REG_BIT(ISA_SP);

	for (; set; set &= set - 1) {
		if (is_irrelevant(state, lowest(set)))
			state_write(state, lowest(set), UNKNOWN);
	}
}

static void drop_slot(struct state *state, unsigned int i)
{
	state->slot[i] = state->slot[--state->slot_count];
	state->frame_changed = true;
}

/* Forgets the slots that overlap [low, high). */
static void drop_slots(struct state *state, int64_t low, int64_t high)
{
	for (unsigned int i = state->slot_count; i--;) {
		int64_t offset = state->slot[i].offset;

		if (offset < high && offset + 8 > low)
			drop_slot(state, i);
	}
}

void fwalk_state_add_slot(struct state *state, int64_t offset, unsigned int reg)
{
	drop_slots(state, offset, offset + 8);
	if (state->slot_count < MAX_SLOTS && offset == (int32_t)offset)
		state->slot[state->slot_count++] =
			(struct slot){ (int32_t)offset, reg };
}

static value plus_constant(value v, uint64_t constant)
{
	unsigned int kind = value_kind(v);

	if (!constant)
		return v;
	if (kind == CONSTANT || kind == STACK || kind == INDEXED)
		return value_make(kind, (uint64_t)value_number(v) + constant);
	return UNKNOWN;
}

/* The sum of two registers' values, which may be the look-up of a switch. */
static value plus(value a, value b)
{
	value v = value_kind(b) == CONSTANT ? a : b;
	value constant = value_kind(b) == CONSTANT ? b : a;
	uint64_t number = (uint64_t)value_number(constant);

	if (value_kind(constant) != CONSTANT)
		return UNKNOWN;
	if (!number || value_kind(v) == CONSTANT || value_kind(v) == STACK)
		return plus_constant(v, number);
	if ((v & (ELEMENT | ELEMENT_RELATIVE)) == ELEMENT &&
	    value_number(v) == value_number(constant))
		return v | ELEMENT_RELATIVE;
	return value_make(INDEXED, number);
}

value fwalk_state_sum(const struct state *state, unsigned int a, unsigned int b,
		      uint64_t constant)
{
	if (b == NO_REG)
		return plus_constant(state_read(state, a), constant);
	return plus_constant(plus(state_read(state, a), state->reg[b]),
			     constant);
}

static value shifted(value v, unsigned int amount)
{
	if (value_kind(v) != CONSTANT)
		return UNKNOWN;
	return value_make(CONSTANT, (uint64_t)value_number(v) << amount);
}

static value difference(value a, value b)
{
	if (value_kind(b) != CONSTANT)
		return UNKNOWN;
	return plus_constant(a, -(uint64_t)value_number(b));
}

/* The value that `insn` leaves in a register, given its full-width result. */
static value cut(value v, const struct insn *insn)
{
	const unsigned int signed_word = ELEMENT | ELEMENT_32 | ELEMENT_SIGNED;

	if (insn->size == 8 ||
	    (value_kind(v) == signed_word && insn->is_signed))
		return v;
	if (value_kind(v) != CONSTANT)
		return UNKNOWN;
	return value_make(CONSTANT, widen((uint64_t)value_number(v), insn->size,
					  insn->is_signed));
}

/* Literal pools and jump tables lie in read-only data, or among the code. */
bool fwalk_read_constant(const struct fwalk_program *program, uint64_t address,
			 unsigned int size, uint64_t *number)
{
	return region_read(&program->rodata, address, size, number) ||
	       region_read(&program->code, address, size, number);
}

static value load(const struct state *state, const struct insn *insn,
		  value address, const struct fwalk_program *program)
{
	uint64_t number = (uint64_t)value_number(address), contents;
	unsigned int kind = value_kind(address);

	if (kind == STACK && insn->size == 8)
		return slot_value(state, value_number(address));
	if ((kind != CONSTANT && kind != INDEXED) || insn->size < 4 ||
	    !fwalk_read_constant(program, number, insn->size, &contents))
		return UNKNOWN;
	if (kind == CONSTANT)
		return value_make(CONSTANT,
				  widen(contents, insn->size, insn->is_signed));
	return value_make(ELEMENT | (insn->size == 4 ? ELEMENT_32 : 0) |
				  (insn->is_signed ? ELEMENT_SIGNED : 0),
			  number);
}

/*
 * Compilers leave paths that would overrun a local array but never run, such as
 * the 256-byte loop of a short memcpy. So a store is taken to miss the save
 * slots, unless it is addressed as they are and either replaces a whole slot or
 * reuses one whose register has its value back.
 */
static void overwrite_slots(struct state *state, const struct insn *insn,
			    int64_t low)
{
	int64_t high = low + (int64_t)insn->size * insn->count;

	if (insn->a != ISA_SP && insn->a != ISA_FP)
		return;
	for (unsigned int i = state->slot_count; i--;) {
		struct slot slot = state->slot[i];
		bool whole = insn->size == 8 && (slot.offset - low) % 8 == 0;

		if (slot.offset < high && (int64_t)slot.offset + 8 > low &&
		    (whole || state->reg[slot.reg] == value_at_entry(slot.reg)))
			drop_slot(state, i);
	}
}

static void store(struct state *state, const struct insn *insn, value address)
{
	int64_t offset = value_number(address);

	if (value_kind(address) != STACK)
		return;
	overwrite_slots(state, insn, offset);
	if (insn->reg == NO_REG || insn->size != 8)
		return;
	for (unsigned int i = 0; i < insn->count; i++, offset += 8) {
		value v = state->reg[insn_nth_reg(insn, i)];
		unsigned int reg = value_kind(v) == ENTRY ?
					   (unsigned int)value_number(v) :
					   ISA_SP;

		if (v == value_at_entry(reg) && state->tracked & REG_BIT(reg))
			fwalk_state_add_slot(state, offset, reg);
	}
}

static value compute(const struct state *state, const struct insn *insn,
		     const struct fwalk_program *program)
{
	value a = state_read(state, insn->a), b = state_read(state, insn->b);
	value sum = fwalk_state_sum(state, insn->a, insn->b, insn->imm);

	if (insn->op == OP_ADD_LOAD)
		return plus(state->reg[insn->reg],
			    load(state, insn, sum, program));
	if (insn->op == OP_SUB)
		return cut(difference(a, b), insn);
	return cut(insn->shift ? plus(shifted(a, insn->shift), b) : sum, insn);
}

static void load_all(struct state *state, const struct insn *insn,
		     const struct fwalk_program *program)
{
	value address = fwalk_state_sum(state, insn->a, insn->b, insn->imm);

	for (unsigned int i = 0; i < insn->count; i++) {
		state_write(state, insn_nth_reg(insn, i),
			    load(state, insn, address, program));
		address = plus_constant(address, 8);
	}
}

/* Is the result unknown because the operands are? That is the usual case. */
static bool is_opaque(const struct state *state, const struct insn *insn)
{
	if (insn->low_half)
		return true;
	return insn->a != NO_REG && !state->reg[insn->a] && insn->count == 1 &&
	       (insn->b == NO_REG || !state->reg[insn->b]);
}

/* Does all of `insn` but the transfer of control. */
void fwalk_state_execute(struct state *state, const struct insn *insn,
			 const struct fwalk_program *program)
{
	value sp = state->reg[ISA_SP];

	if (insn->op == OP_STORE)
		store(state, insn,
		      fwalk_state_sum(state, insn->a, insn->b, insn->imm));
	else if (insn->reg != NO_REG && is_opaque(state, insn))
		state_write(state, insn->reg, UNKNOWN);
	else if (insn->reg != NO_REG && insn->op == OP_LOAD)
		load_all(state, insn, program);
	else if (insn->reg != NO_REG)
		state_write(state, insn->reg, compute(state, insn, program));
	state_forget(state, insn->clobbers);

	/* What sp has risen above, an interrupt handler may overwrite. */
	if (state->reg[ISA_SP] != sp &&
	    value_kind(state->reg[ISA_SP]) == STACK &&
	    (value_kind(sp) != STACK ||
	     value_number(sp) < value_number(state->reg[ISA_SP])))
		drop_slots(state, INT64_MIN, value_number(state->reg[ISA_SP]));
}
