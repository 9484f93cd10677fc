/* Partly known values: what a rewinder knows of the registers and the stack. */
#ifndef FWALK_KNOWN_H
#define FWALK_KNOWN_H

#include "memory.h"
#include "region.h"
#include "rewind.h"

/* A number of which the low `size` bytes are known: 0, 4 or 8. */
struct known {
	uint64_t bits;
	unsigned int size;
};

static inline unsigned int smaller(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

static inline struct known constant(uint64_t bits)
{
	return (struct known){ bits, 8 };
}

static inline struct known get(const struct rewinder *rewinder,
			       unsigned int reg)
{
	if (reg == NO_REG)
		return constant(0);
	if (!(rewinder->past.known & REG_BIT(reg)))
		return (struct known){ 0, 0 };
	return (struct known){ rewinder->reg[reg],
			       rewinder->past.whole & REG_BIT(reg) ? 8 : 4 };
}

static inline void forget(struct rewinder *rewinder, uint32_t registers)
{
	rewinder->past.known &= ~registers;
	rewinder->past.whole &= ~registers;
}

static inline struct known plus(struct known a, struct known b)
{
	return (struct known){ a.bits + b.bits, smaller(a.size, b.size) };
}

static inline struct known minus(struct known a, struct known b)
{
	return (struct known){ a.bits - b.bits, smaller(a.size, b.size) };
}

static inline struct known cut(struct known a, unsigned int size)
{
	return (struct known){ a.bits, smaller(a.size, size) };
}

static inline bool agree(struct rewinder *rewinder, struct known a,
			 struct known b)
{
	unsigned int size = smaller(a.size, b.size);

	if (!size)
		return true;
	rewinder->past.agreements++;
	return !widen(a.bits ^ b.bits, size, false);
}

/* `reg` held `value`: checks that, and learns from it. */
static inline bool insist(struct rewinder *rewinder, unsigned int reg,
			  struct known value)
{
	struct known held = get(rewinder, reg);

	if (!agree(rewinder, held, value))
		return false;
	if (value.size > held.size && reg < ISA_GPRS &&
	    rewinder->past.change_count < UINT8_MAX) {
		rewinder->old_values[rewinder->past.change_count] =
			rewinder->reg[reg];
		rewinder->changed[rewinder->past.change_count++] = (uint8_t)reg;
		rewinder->reg[reg] = value.bits;
		rewinder->past.known |= REG_BIT(reg);
		rewinder->past.whole |= value.size == 8 ? REG_BIT(reg) : 0;
	}
	return true;
}

/* a + b was `sum`. */
static inline bool insist_sum(struct rewinder *rewinder, unsigned int a,
			      unsigned int b, struct known sum)
{
	if (get(rewinder, a).size < get(rewinder, b).size || b == NO_REG)
		return insist(rewinder, a, minus(sum, get(rewinder, b)));
	return insist(rewinder, b, minus(sum, get(rewinder, a)));
}

/* Forgets the register, and returns what it held. */
static inline struct known take(struct rewinder *rewinder, unsigned int reg)
{
	struct known result = get(rewinder, reg);

	forget(rewinder, REG_BIT(reg));
	return result;
}

/*
 * What the stack held, if no later store has changed it. We look nowhere else:
 * other memory may be a device's, or shared with another CPU. A store to an
 * unknown address may hit any variable, but not a saved return address.
 */
static inline struct known recall(const struct rewinder *rewinder,
				  unsigned int size, unsigned int reg,
				  uint64_t address)
{
	const struct fwalk_memory *memory = rewinder->memory;
	uint64_t word;

	if ((size != 4 && size != 8) || address & (size - 1) ||
	    address < memory->low || address >= memory->high ||
	    (rewinder->past.scribbled && reg != ISA_RA))
		return (struct known){ 0, 0 };
	for (unsigned int i = 0; i < rewinder->past.store_count; i++) {
		const struct overwritten *store = &rewinder->stores[i];

		if (address < store->address + store->size &&
		    store->address < address + size)
			return (struct known){ 0, 0 };
	}
	word = memory_load((address & ~7ull) + memory_bias(memory));
	if (size == 4 && (address % 8 == 4) != ISA_BIG_ENDIAN)
		word >>= 32;
	return (struct known){ word, size };
}

#endif
