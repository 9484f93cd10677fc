/* A rule says, for one instruction, how to find the caller's sp, pc and registers. */
#ifndef FWALK_RULE_H
#define FWALK_RULE_H

#include "fwalk.h"
#include "isa.h"

/*
 * A walk recovers sp, the pc and the "carried" registers: those that some
 * caller's rule depends on. The first is always the frame pointer. Only
 * assembly and millicode need the others.
 */
#define CARRIED 15

enum rule_kind {
	RULE_NONE,
	RULE_UNSUPPORTED,
	RULE_END, /* the outermost function */
	RULE_UNDEFINED, /* the CFI gives no caller, but there may be one */
	RULE_RESUME, /* about to jump to `ra` with all registers as they are */
	/* Likewise, but the chain omits that address, unless it returns: see below. */
	RULE_FORWARD,
	RULE_EXPRESSION, /* see recipe.h; the recipe is at `offset` in its part */
	/* CFA = base + offset. If the place `link` holds 0, a thread begins here. */
	RULE_FRAME,
	RULE_PLAIN, /* a RULE_FRAME simple enough for a cache line */
	RULE_INDIRECT, /* CFA = the word at base + link, plus offset */
	RULE_SAVED_SP, /* a RULE_FRAME whose caller's sp is at the place `link` */
};

/* The `link` of a thunk's rule says what it serves, besides calls and tail calls. */
enum thunk_use {
	THUNK_RETURNS = 1,
	THUNK_JUMPS = 2, /* within a frame, as a computed goto does */
	THUNK_OTHER_LINK =
		4, /* a return with another value in the link register */
};

static inline bool rule_is_direct(enum rule_kind kind)
{
	return kind == RULE_FRAME || kind == RULE_PLAIN;
}

/* Where a value is: one of these in the low two bits, a number above them. */
enum place_kind {
	PLACE_LOST,
	PLACE_REGISTER,
	PLACE_AT_CFA, /* in memory, at this many words of 4 from the CFA */
	PLACE_AT_BASE, /* likewise, from the rule's base register */
};

struct rule {
	int32_t offset;
	uint8_t kind;
	uint8_t base;
	int16_t link; /* in a RULE_PLAIN, fp's offset from the CFA, or 0 */
	int16_t ra;
	int16_t carried[CARRIED];
};

/* Flags that are added to a finished rule's kind. Such a rule is never cached. */
enum rule_flag {
	/*
	 * The halfword before a function's entry, which is the one looked up if
	 * that entry is taken for a return address. A new coroutine often has
	 * one in its link register, so a walk checks the code there.
	 */
	RULE_BEFORE_ENTRY = 0x10,
	/*
	 * The halfword before the return address of a call that is made by
	 * setting the link register and jumping. A walk takes the rule of that
	 * address itself, since any code may come before it.
	 */
	RULE_BY_HAND = 0x40,
	/*
	 * With the first: the halfword ends a call to a function that makes no
	 * tail call. With the second: it has the call's rule after all.
	 */
	RULE_ENDS_CALL = 0x20,
	/*
	 * Bytes that look like a signal trampoline, and those on either side.
	 * A walk reads the code there before it follows the rule. It also
	 * keeps a RULE_FRAME that has a `link` off the usual path.
	 */
	RULE_NEAR_TRAMPOLINE = 0x80,
};

static inline enum rule_kind rule_kind(const struct rule *rule)
{
	return (enum rule_kind)(rule->kind % RULE_BEFORE_ENTRY);
}

static inline enum place_kind place_kind(int16_t place)
{
	return (enum place_kind)(place & 3);
}

static inline int16_t place_offset(int16_t place)
{
	return (int16_t)(place & ~3);
}

static inline unsigned int place_register(int16_t place)
{
	return ((unsigned int)place >> 2) % FWALK_REGISTERS;
}

/* As a set of registers: empty for a place in memory. */
static inline uint32_t place_register_bit(int16_t place)
{
	return place_kind(place) == PLACE_REGISTER ?
		       1u << place_register(place) :
		       0;
}

static inline int16_t place_in_register(unsigned int reg)
{
	return (int16_t)(reg << 2 | PLACE_REGISTER);
}

/* PLACE_LOST if the offset is out of reach. */
static inline int16_t place_in_memory(enum place_kind kind, int64_t offset)
{
	if (offset % 4 || offset != (int16_t)offset)
		return PLACE_LOST;
	return (int16_t)(offset | kind);
}

/* A slot of a frame whose CFA is base + cfa_offset, from the nearer of the two. */
static inline int16_t place_in_frame(int64_t from_cfa, int64_t cfa_offset)
{
	int16_t place = place_in_memory(PLACE_AT_CFA, from_cfa);

	if (place)
		return place;
	return place_in_memory(PLACE_AT_BASE, from_cfa + cfa_offset);
}

/* A plain frame is smaller than this, which leaves the cache a bit to spare. */
#define PLAIN_SIZE_LIMIT (1 << 30)

/* Is `offset` from the CFA a word between sp and the CFA of a plain frame? */
static inline bool plain_has_slot(int32_t cfa_offset, int offset)
{
	return offset % 8 == 0 && offset < 0 && -offset <= cfa_offset;
}

static inline bool plain_has_size(int32_t cfa_offset)
{
	return cfa_offset > ISA_CFA_BIAS && cfa_offset < PLAIN_SIZE_LIMIT &&
	       cfa_offset % 8 == 0;
}

#endif
