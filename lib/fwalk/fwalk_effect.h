/*
 * libfwalk's decoder, for tools that follow a program as it runs: what the next
 * instruction will do to memory and to the registers.
 */
#ifndef FWALK_EFFECT_H
#define FWALK_EFFECT_H

#include "fwalk.h"

#define FWALK_NO_REGISTER 0xff

enum fwalk_effect_access {
	FWALK_EFFECT_NONE,
	FWALK_EFFECT_LOAD,
	FWALK_EFFECT_STORE,
	FWALK_EFFECT_UNKNOWN, /* it may write anywhere, as a system call may */
};

struct fwalk_effect {
	enum fwalk_effect_access access;
	uint64_t address;
	unsigned int base; /* the register that `address` counts from */
	/* `count` values of `size` bytes each, and their registers. */
	unsigned int count;
	unsigned int size;
	uint8_t reg[16]; /* or FWALK_NO_REGISTER */
	uint64_t overwrites; /* a bit for each register */
	bool is_jump;
	bool is_call; /* through the usual link register */
};

/* `code` holds the instruction at regs->pc. */
void fwalk_effect_predict(struct fwalk_effect *effect,
			  const struct fwalk_region *code,
			  const struct fwalk_regs *regs);

#endif
