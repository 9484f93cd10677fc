/* Executes one instruction on what is known. */
#include "state.h"

/* A slot this far from sp is beyond a store's offset, and needs another base. */
#define FAR_SLOT 2048

value fwalk_state_sum(const struct state *state, unsigned int a, unsigned int b,
		      uint64_t constant)
{
	value sum = state_read(state, a);

	if (b != NO_REG)
		sum = fwalk_value_sum(sum, state->reg[b]);
	return fwalk_value_offset(sum, constant);
}

static value address_of(const struct state *state, const struct insn *insn)
{
	return fwalk_state_sum(state, insn->a, insn->b, insn->imm);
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

static value load_word(const struct state *state, unsigned int reg,
		       value address)
{
	struct slot at;
	value v;

	if (!fwalk_state_locate(state, address, &at))
		return UNKNOWN;
	v = fwalk_state_slot_value(state, at);
	if (!v && reg == ISA_RA && !at.is_side)
		return value_make(OTHER_SLOT, (uint64_t)(int64_t)at.offset);
	return v;
}

static value load(const struct state *state, const struct insn *insn,
		  unsigned int reg, value address,
		  const struct fwalk_program *program)
{
	uint64_t number = (uint64_t)value_number(address), contents;
	unsigned int kind = value_kind(address);

	if (insn->size < 4)
		return UNKNOWN;
	if ((kind != CONSTANT && kind != INDEXED) ||
	    !fwalk_read_constant(program, number, insn->size, &contents))
		return insn->size == 8 ? load_word(state, reg, address) :
					 UNKNOWN;
	if (kind == CONSTANT)
		return value_make(CONSTANT,
				  widen(contents, insn->size, insn->is_signed));
	return value_make(ELEMENT | (insn->size == 4 ? ELEMENT_32 : 0) |
				  (insn->is_signed ? ELEMENT_SIGNED : 0),
			  number);
}

static bool is_far_link_slot(const struct state *state, struct slot slot)
{
	return slot.reg == state->link && state_on_stack(state, ISA_SP) &&
	       slot.offset - value_number(state->reg[ISA_SP]) >= FAR_SLOT;
}

/*
 * Compilers leave paths that would overrun a local array but never run, such as
 * the 256-byte loop of a short memcpy. So a store is taken to miss the save
 * slots, unless it is addressed as they are and either replaces a whole slot or
 * reuses one whose register has its value back.
 */
static bool overwrites(const struct state *state, const struct insn *insn,
		       struct slot at, struct slot slot)
{
	int64_t distance = (int64_t)slot.offset - at.offset;
	bool whole = insn->size == 8 && distance % 8 == 0;

	if (slot.is_side != at.is_side || distance <= -8 ||
	    distance >= (int64_t)insn->size * insn->count)
		return false;
	if (at.is_side)
		return true;
	if (insn->a != ISA_SP && insn->a != ISA_FP)
		return whole && insn->reg != NO_REG &&
		       is_far_link_slot(state, slot);
	return whole || (slot.reg != MILLICODE_LINK &&
			 state->reg[slot.reg] == value_at_entry(slot.reg));
}

static void drop_overwritten(struct state *state, const struct insn *insn,
			     struct slot at)
{
	for (unsigned int i = state->slot_count; i--;) {
		unsigned int reg = state->slot[i].reg;

		if (!overwrites(state, insn, at, state->slot[i]))
			continue;
		fwalk_state_drop_slot(state, i);
		if (reg == state->link && !fwalk_state_holds(state, reg)) {
			state_set_flag(state, STATE_LINK_REPLACED, true);
			state_set_flag(state, STATE_CFI_CURRENT, false);
		}
	}
}

/*
 * Is a register that is stored off the frame a copy of sp? Any other pointer into
 * the frame is one to a variable, unless nothing else leads back to the frame.
 */
static bool saves_sp(const struct state *state, unsigned int reg,
		     unsigned int base)
{
	return state_on_stack(state, reg) &&
	       (reg == ISA_SP || state->reg[reg] == state->reg[ISA_SP] ||
		(base == ISA_SP && !state_on_stack(state, ISA_FP)));
}

static void store_word(struct state *state, unsigned int reg, unsigned int base,
		       value address)
{
	value v = state->reg[reg];
	struct slot slot;

	if (!fwalk_state_locate(state, address, &slot))
		return;
	slot.reg = value_kind(v) == ENTRY ? (uint8_t)value_number(v) : ISA_SP;
	if (slot.is_side && slot.reg == ISA_SP) {
		if (!saves_sp(state, reg, base) ||
		    fwalk_state_has_side_slot(state, ISA_SP))
			return;
		state->side_sp = v;
	} else if (v != value_at_entry(slot.reg) ||
		   (slot.reg != MILLICODE_LINK &&
		    !(state->tracked & REG_BIT(slot.reg)))) {
		return;
	}
	if (slot.is_side && slot.reg == state->link)
		state_set_flag(state, STATE_LINK_ASIDE, true);
	fwalk_state_add_slot(state, slot);
}

static bool saves_frame(const struct state *state, const struct insn *insn)
{
	for (unsigned int i = 0; i < insn->count; i++) {
		unsigned int reg = insn_nth_reg(insn, i);

		if (value_kind(state->reg[reg]) == ENTRY ||
		    saves_sp(state, reg, insn->a))
			return true;
	}
	return false;
}

/* Makes the memory that `insn` stores to the side area, in place of any other. */
static void open_side_area(struct state *state, const struct insn *insn)
{
	value address = address_of(state, insn);

	if (value_kind(address) != CONSTANT &&
	    (insn->b != NO_REG || state_read(state, insn->a)))
		return;
	if (insn->a == ISA_SP)
		address = UNKNOWN;
	fwalk_state_drop_slots(state, true, INT64_MIN, INT64_MAX);
	for (uint32_t set = state->known; set; set &= set - 1) {
		if (value_kind(state->reg[lowest(set)]) == SIDE)
			state_write(state, lowest(set), UNKNOWN);
	}
	state->side_origin = address ? address : value_make(SIDE, 0);
	if (!address)
		state_write(state, insn->a, state->side_origin);
}

static void store(struct state *state, const struct insn *insn)
{
	bool is_word = insn->reg != NO_REG && insn->size == 8;
	value address = address_of(state, insn);
	struct slot at;

	if (!fwalk_state_locate(state, address, &at)) {
		if (!is_word || !saves_frame(state, insn))
			return;
		open_side_area(state, insn);
		address = address_of(state, insn);
	} else {
		drop_overwritten(state, insn, at);
	}
	for (unsigned int i = 0; is_word && i < insn->count; i++)
		store_word(state, insn_nth_reg(insn, i), insn->a,
			   fwalk_value_offset(address, 8 * i));
}

static void assign(struct state *state, unsigned int reg, value v)
{
	if (reg == ISA_SP)
		fwalk_state_move_sp(state, v);
	else
		state_write(state, reg, v);
}

static void load_all(struct state *state, const struct insn *insn,
		     const struct fwalk_program *program)
{
	value address = address_of(state, insn), sp = state->reg[ISA_SP];

	/* Moving sp drops slots, so it comes last. */
	for (unsigned int i = 0; i < insn->count; i++) {
		unsigned int reg = insn_nth_reg(insn, i);
		value v = load(state, insn, reg, address, program);

		if (reg == ISA_SP)
			sp = v;
		else
			state_write(state, reg, v);
		/* The slot served a call before the prologue, which will make another. */
		if (reg == state->link && state_is_frameless(state) &&
		    value_kind(address) == STACK)
			fwalk_state_drop_slots(state, false,
					       value_number(address),
					       value_number(address) + 8);
		address = fwalk_value_offset(address, 8);
	}
	fwalk_state_move_sp(state, sp);
}

/* Where the first register of an OP_PUSH or OP_POP is. */
static value list_address(const struct state *state, const struct insn *insn)
{
	return fwalk_value_offset(state->reg[ISA_SP],
				  (insn->op == OP_POP ? insn->imm : 0) -
					  8 * (uint64_t)insn->count);
}

static void push_or_pop(struct state *state, const struct insn *insn)
{
	value address = list_address(state, insn);

	for (uint32_t set = insn->list; set; set &= set - 1) {
		unsigned int reg = lowest(set);

		if (insn->op == OP_PUSH)
			store_word(state, reg, ISA_SP, address);
		else
			state_write(state, reg, load_word(state, reg, address));
		address = fwalk_value_offset(address, 8);
	}
	fwalk_state_move_sp(state, fwalk_value_offset(state->reg[ISA_SP],
						      insn->op == OP_POP ?
							      insn->imm :
							      -insn->imm));
}

static value compute(const struct state *state, const struct insn *insn,
		     const struct fwalk_program *program)
{
	value a = state_read(state, insn->a), b = state_read(state, insn->b);

	switch (insn->op) {
	case OP_ADD_LOAD:
		return fwalk_value_sum(state->reg[insn->reg],
				       load(state, insn, NO_REG,
					    address_of(state, insn), program));
	case OP_SUB:
		return cut(fwalk_value_difference(a, b), insn);
	case OP_MULTIPLY:
		return fwalk_value_product(a, b);
	case OP_VLENB:
		return value_make(VECTORS, 1);
	default:
		if (!insn->shift)
			return cut(address_of(state, insn), insn);
		a = fwalk_value_product(
			a, value_make(CONSTANT, (uint64_t)1 << insn->shift));
		return cut(fwalk_value_sum(a, b), insn);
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

/* Where a jump or a call goes, given the state before it. */
value fwalk_state_destination(const struct state *state,
			      const struct insn *insn)
{
	if (insn->op == OP_POP)
		return load_word(state, insn->via, list_address(state, insn));
	return fwalk_state_sum(state, insn->via, insn->index, insn->target);
}

/* Does all of `insn` but the transfer of control. */
void fwalk_state_execute(struct state *state, const struct insn *insn,
			 const struct fwalk_program *program)
{
	if (insn->op == OP_STORE)
		store(state, insn);
	else if (insn->list)
		push_or_pop(state, insn);
	else if (insn->reg != NO_REG && is_opaque(state, insn))
		state_write(state, insn->reg, UNKNOWN);
	else if (insn->reg != NO_REG && insn->op == OP_LOAD)
		load_all(state, insn, program);
	else if (insn->reg != NO_REG)
		assign(state, insn->reg, compute(state, insn, program));
	state_forget(state, insn->clobbers);
}
