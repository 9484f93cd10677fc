#include "commands/check/state.h"

/* Whatever is computed from other values, or loaded from off the stack. */
static const struct value unrelated = { VALUE_INEXACT, 0 };

static struct value inexact(uint64_t may_be)
{
	return (struct value){ VALUE_INEXACT, may_be };
}

static struct value constant(uint64_t number)
{
	return (struct value){ VALUE_CONSTANT, number };
}

static uint64_t stack_bit(const struct state *state)
{
	return CFI_BIT(state->abi->sp);
}

uint64_t value_may_be(const struct state *state, struct value value)
{
	uint64_t judged = state->abi->saved | CFI_BIT(state->link);

	if (value.base == VALUE_INEXACT)
		return value.number;
	if (value.base == state->abi->sp)
		return stack_bit(state);
	return value.base == VALUE_CONSTANT || value.number ?
		       0 :
		       CFI_BIT(value.base) & judged;
}

struct value value_plus(const struct state *state, struct value value,
			uint64_t number)
{
	if (value.base != VALUE_INEXACT)
		value.number += number;
	else if (number)
		value.number &= stack_bit(state);
	return value;
}

static struct value derived(const struct state *state, struct value a,
			    struct value b)
{
	return inexact((value_may_be(state, a) | value_may_be(state, b)) &
		       stack_bit(state));
}

static struct value sum(const struct state *state, struct value a,
			struct value b)
{
	if (b.base == VALUE_CONSTANT)
		return value_plus(state, a, b.number);
	if (a.base == VALUE_CONSTANT)
		return value_plus(state, b, a.number);
	return derived(state, a, b);
}

static struct value either(const struct state *state, struct value a,
			   struct value b)
{
	if (value_equal(a, b))
		return a;
	return inexact(value_may_be(state, a) | value_may_be(state, b));
}

static struct value operand(const struct state *state, unsigned int reg)
{
	return reg == NO_REG ? constant(0) : state->reg[reg];
}

struct value state_sum(const struct state *state, unsigned int a,
		       unsigned int b, uint64_t number)
{
	return value_plus(state,
			  sum(state, operand(state, a), operand(state, b)),
			  number);
}

void state_enter(struct state *state, const struct cfi_abi *abi,
		 unsigned int link)
{
	*state = (struct state){ .abi = abi, .link = link };
	for (unsigned int reg = 0; reg < CFI_COLUMNS; reg++)
		state->reg[reg] = value_entry(reg);
}

int64_t state_depth(const struct state *state)
{
	struct value sp = state->reg[state->abi->sp];

	return sp.base == state->abi->sp ? (int64_t)-sp.number :
					   STATE_ANY_DEPTH;
}

bool state_may_have_link(const struct state *state)
{
	uint64_t held = value_may_be(state, state->reg[state->link]);

	for (unsigned int i = 0; i < state->slot_count; i++)
		held |= value_may_be(state, state->slot[i].value);
	return held & CFI_BIT(state->link);
}

/* ---- Memory ---- */

static const struct slot *find_slot(const struct state *state, int64_t offset)
{
	for (unsigned int i = 0; i < state->slot_count; i++)
		if (state->slot[i].offset == offset)
			return &state->slot[i];
	return NULL;
}

struct value state_load(const struct state *state, struct value address)
{
	const struct slot *slot;

	if (address.base != state->abi->sp)
		return value_may_be(state, address) & stack_bit(state) ?
			       inexact(UINT64_MAX) :
			       inexact(state->leaked);
	slot = find_slot(state, (int64_t)address.number);
	return slot ? slot->value : inexact(state->leaked);
}

/* Pointers to variables are stored everywhere, so of those only the entry's sp counts. */
static void leak(struct state *state, struct value value)
{
	state->leaked |= value_may_be(state, value) & ~stack_bit(state);
	if (value_equal(value, value_entry(state->abi->sp)))
		state->leaked |= stack_bit(state);
}

static void add_slot(struct state *state, int64_t offset, struct value value)
{
	bool is_pointer = value_may_be(state, value) == stack_bit(state);

	if (!value_may_be(state, value) ||
	    (is_pointer && value.base == VALUE_INEXACT))
		return;
	/* Pointers must leave room for the registers. */
	if (state->slot_count < (is_pointer ? STATE_SLOTS / 3 : STATE_SLOTS))
		state->slot[state->slot_count++] =
			(struct slot){ offset, value };
	else
		leak(state, value);
}

/*
 * Compilers leave paths that would overrun an array but never run. So unless the
 * store is `sure`, a word that it hits may still hold what it did.
 */
static void overwrite(struct state *state, int64_t offset, int64_t size,
		      bool sure)
{
	for (unsigned int i = state->slot_count; i--;) {
		struct slot *slot = &state->slot[i];
		uint64_t distance = (uint64_t)slot->offset - (uint64_t)offset;

		if (distance + 7 >= (uint64_t)size + 7)
			continue;
		if (sure && !distance)
			*slot = state->slot[--state->slot_count];
		else
			slot->value = either(state, slot->value, unrelated);
	}
}

static void store(struct state *state, const struct insn *insn,
		  struct value address, struct value value)
{
	bool is_word = insn->size == 8;

	if (address.base != state->abi->sp) {
		leak(state, value);
		return;
	}
	overwrite(state, (int64_t)address.number, insn->size, is_word);
	if (is_word)
		add_slot(state, (int64_t)address.number, value);
	else
		leak(state, value);
}

/* ---- Instructions ---- */

static void assign(struct state *state, unsigned int reg, struct value value)
{
	if (reg == state->abi->sp && value.base != reg)
		value = inexact(stack_bit(state));
	state->reg[reg] = value;
}

static void transfer(struct state *state, const struct insn *insn,
		     bool is_store, unsigned int reg, struct value address)
{
	if (is_store)
		store(state, insn, address,
		      reg == NO_REG ? unrelated : state->reg[reg]);
	else if (reg != NO_REG)
		assign(state, reg,
		       insn->size == 8 ? state_load(state, address) :
					 unrelated);
}

static void push_or_pop(struct state *state, const struct insn *insn)
{
	bool is_push = insn->op == OP_PUSH;
	struct value sp = state->reg[insn->a];
	uint64_t at = (is_push ? 0 : insn->imm) - 8 * (uint64_t)insn->count;

	cfi_each(reg, (uint64_t)insn->list) {
		transfer(state, insn, is_push, reg, value_plus(state, sp, at));
		at += 8;
	}
	assign(state, insn->a,
	       value_plus(state, sp, is_push ? -insn->imm : insn->imm));
}

static struct value compute(const struct state *state, const struct insn *insn)
{
	struct value a = operand(state, insn->a), b = operand(state, insn->b);

	if (insn->op == OP_SUB && b.base == VALUE_CONSTANT)
		return value_plus(state, a, -b.number);
	if (insn->op == OP_ADD_LOAD)
		return derived(state, state->reg[insn->reg], unrelated);
	if (insn->op != OP_ADD || (insn->shift && a.base != VALUE_CONSTANT))
		return derived(state, a, b);
	if (insn->shift)
		a.number <<= insn->shift;
	return value_plus(state, sum(state, a, b), insn->imm);
}

static struct value narrow(struct value value, const struct insn *insn)
{
	if (insn->size == 8)
		return value;
	if (value.base != VALUE_CONSTANT || insn->low_half)
		return unrelated;
	value.number = (uint32_t)value.number;
	return insn->is_signed ? constant(cfi_extend(value.number, 32)) : value;
}

void state_execute(struct state *state, const struct instruction *instruction)
{
	const struct insn *insn = &instruction->insn;
	struct value address = state_sum(state, insn->a, insn->b, insn->imm);

	if (insn->op == OP_STORE || insn->op == OP_LOAD) {
		for (unsigned int i = 0; i < insn->count; i++)
			transfer(state, insn, insn->op == OP_STORE,
				 insn_nth_reg(insn, i),
				 value_plus(state, address, 8 * (uint64_t)i));
	} else if (insn->list) {
		push_or_pop(state, insn);
	} else if (insn->op == OP_SCRIBBLE) {
		/* It may be a vector store, which saves a floating-point register. */
		for (unsigned int reg = state->abi->first_float;
		     reg < CFI_COLUMNS; reg++)
			leak(state, state->reg[reg]);
	} else if (insn->reg != NO_REG) {
		assign(state, insn->reg, narrow(compute(state, insn), insn));
	}
	for (uint64_t set = instruction->clobbers; set; set &= set - 1) {
		unsigned int reg = (unsigned int)__builtin_ctzll(set);

		/* The decoder names some that are only perhaps written. */
		assign(state, reg,
		       insn->op == OP_SCRIBBLE ?
			       either(state, state->reg[reg], unrelated) :
			       derived(state, state->reg[reg], unrelated));
	}
}

void state_return(struct state *state)
{
	const struct cfi_abi *abi = state->abi;
	struct value sp = state->reg[abi->sp];

	/* A compiler that knows the callee may keep a value in any register. */
	cfi_each(reg, ~(abi->saved | stack_bit(state)))
		state->reg[reg] = inexact(value_may_be(state, state->reg[reg]) &
					  ~stack_bit(state));
	state->reg[abi->link] = unrelated;
	for (unsigned int i = 0; sp.base == abi->sp && i < state->slot_count;
	     i++) {
		struct slot *slot = &state->slot[i];

		if (slot->offset <
		    (int64_t)(sp.number + (uint64_t)abi->cfa_bias))
			slot->value = either(state, slot->value, unrelated);
	}
}

static bool widen(const struct state *state, struct value *value,
		  struct value other)
{
	struct value old = *value;

	*value = either(state, old, other);
	return !value_equal(*value, old);
}

bool state_merge(struct state *state, const struct state *other)
{
	uint64_t leaked = state->leaked;
	unsigned int count = state->slot_count;
	bool changed = false;

	for (unsigned int reg = 0; reg < CFI_COLUMNS; reg++)
		changed |= widen(state, &state->reg[reg], other->reg[reg]);
	for (unsigned int i = 0; i < count; i++) {
		const struct slot *slot =
			find_slot(other, state->slot[i].offset);

		changed |= widen(state, &state->slot[i].value,
				 slot ? slot->value : inexact(other->leaked));
	}
	for (unsigned int i = 0; i < other->slot_count; i++)
		if (!find_slot(state, other->slot[i].offset))
			add_slot(state, other->slot[i].offset,
				 either(state, other->slot[i].value,
					unrelated));
	state->leaked |= other->leaked;
	return changed || state->slot_count != count || state->leaked != leaked;
}
