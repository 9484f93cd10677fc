#include "commands/check/state.h"

/* The word of s390x's save area that no callee uses. Calls of mcount keep r14 in it. */
#define RESERVED_WORD 8

static uint64_t stack_bit(const struct state *state)
{
	return CFI_BIT(state->abi->sp);
}

void state_enter(struct state *state, const struct cfi_abi *abi,
		 unsigned int link)
{
	*state = (struct state){
		.abi = abi,
		.roles = { abi->sp, abi->saved | CFI_BIT(link) },
		.link = link,
	};
	for (unsigned int reg = 0; reg < CFI_COLUMNS; reg++)
		state->reg[reg] = value_entry(reg);
}

int64_t state_depth(const struct state *state)
{
	struct value sp = state->reg[state->abi->sp];

	return value_is_near(sp, value_entry(state->abi->sp)) ?
		       (int64_t)-sp.number :
		       STATE_ANY_DEPTH;
}

bool state_may_have_link(const struct state *state)
{
	uint64_t held = value_may_be(state->roles, state->reg[state->link]);

	for (unsigned int i = 0; i < state->slot_count; i++)
		held |= value_may_be(state->roles, state->slot[i].value);
	return held & CFI_BIT(state->link);
}

const struct slot *state_slot(const struct state *state, struct value address)
{
	for (unsigned int i = 0; i < state->slot_count; i++)
		if (value_equal(state->slot[i].address, address))
			return &state->slot[i];
	return NULL;
}

struct value state_load(const struct state *state, struct value address)
{
	const struct slot *slot = state_slot(state, address);

	if (slot)
		return slot->value;
	if (address.base != state->abi->sp &&
	    value_may_be(state->roles, address) & stack_bit(state))
		return value_inexact(UINT64_MAX);
	return value_inexact(state->leaked);
}

/* Pointers to variables are stored everywhere, so of those only the entry's sp counts. */
void state_leak(struct state *state, struct value value)
{
	state->leaked |= value_may_be(state->roles, value) & ~stack_bit(state);
	if (value_equal(value, value_entry(state->abi->sp)))
		state->leaked |= stack_bit(state);
}

static void add_slot(struct state *state, struct value address,
		     struct value value)
{
	uint64_t may_be = value_may_be(state->roles, value);
	bool is_vital = may_be & ~stack_bit(state) ||
			(may_be && value_is_entry(value));

	if (!is_vital && !value_is_entry(value) &&
	    (!may_be || value.base == VALUE_INEXACT))
		return;
	/* Pointers and arguments must leave room for the judged registers. */
	if (state->slot_count < (is_vital ? STATE_SLOTS : STATE_SLOTS / 2))
		state->slot[state->slot_count++] =
			(struct slot){ address, value };
	else
		state_leak(state, value);
}

static void doubt(const struct state *state, struct value *value)
{
	*value = value_either(state->roles, *value, VALUE_UNRELATED);
}

/*
 * Compilers leave paths that would overrun an array but never run. So a word that is
 * only partly overwritten may still hold what it did; or does, if `spares_saves`.
 */
static void overwrite(struct state *state, struct value address, uint64_t size,
		      bool spares_saves)
{
	for (unsigned int i = state->slot_count; i--;) {
		struct slot *slot = &state->slot[i];
		uint64_t distance = slot->address.number - address.number;

		if (!value_is_near(slot->address, address) ||
		    distance + 7 >= size + 7)
			continue;
		if (size == 8 && !distance)
			*slot = state->slot[--state->slot_count];
		else if (!spares_saves || !value_is_entry(slot->value))
			doubt(state, &slot->value);
	}
}

void state_store(struct state *state, const struct insn *insn,
		 struct value address, struct value value)
{
	bool is_own = address.base == state->abi->sp;
	/* A callee may change a pointer that lies in a variable. */
	bool is_listed =
		insn->size == 8 &&
		(is_own || address.base >= VALUE_NAMED ||
		 (address.base < VALUE_CONSTANT &&
		  value_may_be(state->roles, value) & state->roles.judged));

	overwrite(state, address, insn->size, insn->a != state->abi->sp);
	if (is_listed)
		add_slot(state, address, value);
	/* Another pointer may lead to a word that is not in this frame. */
	if (!is_listed || !is_own)
		state_leak(state, value);
}

void state_return(struct state *state, unsigned int link)
{
	const struct cfi_abi *abi = state->abi;
	struct value sp = state->reg[abi->sp];

	/* A compiler that knows the callee may keep a value in any register. */
	cfi_each(reg, ~(abi->saved | abi->fixed | stack_bit(state)))
		state->reg[reg] = value_inexact(
			value_may_be(state->roles, state->reg[reg]) &
			~stack_bit(state));
	state->reg[link] = VALUE_UNRELATED;
	for (unsigned int i = 0; i < state->slot_count; i++) {
		struct slot *slot = &state->slot[i];
		int64_t height = (int64_t)(slot->address.number - sp.number);

		if (value_is_near(slot->address, sp) &&
		    height < abi->save_area && height != RESERVED_WORD)
			doubt(state, &slot->value);
	}
}

static bool widen(const struct state *state, struct value *value,
		  struct value other)
{
	struct value old = *value;

	*value = value_either(state->roles, old, other);
	return !value_equal(*value, old);
}

bool state_merge(struct state *state, const struct state *other)
{
	uint64_t leaked = state->leaked;
	unsigned int count = state->slot_count;
	bool changed = false;

	for (unsigned int reg = 0; reg < CFI_COLUMNS; reg++)
		changed |= widen(state, &state->reg[reg], other->reg[reg]);
	for (unsigned int i = 0; i < count; i++)
		changed |= widen(state, &state->slot[i].value,
				 state_load(other, state->slot[i].address));
	for (unsigned int i = 0; i < other->slot_count; i++) {
		struct slot slot = other->slot[i];

		if (!state_slot(state, slot.address))
			add_slot(state, slot.address,
				 value_either(state->roles, slot.value,
					      state_load(state, slot.address)));
	}
	state->leaked |= other->leaked;
	return changed || state->slot_count != count || state->leaked != leaked;
}
