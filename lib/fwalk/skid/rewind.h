/*
 * Running a task backward. Undoing an instruction loses what it overwrote, but
 * what it computed must agree with what we know came after. A path on which it
 * does not agree is not the one that the task took.
 */
#ifndef FWALK_REWIND_H
#define FWALK_REWIND_H

#include "insn.h"
#include "isa.h"

/* Bytes of the stack that a later instruction on this path overwrote. */
struct overwritten {
	uint64_t address;
	uint64_t size;
};

/* What is known at some earlier moment, with the rewinder's arrays. */
struct past {
	uint32_t known; /* registers whose low halves are known */
	uint32_t whole; /* those whose upper halves are too */
	uint16_t agreements; /* checks that could have failed */
	uint8_t store_count;
	uint8_t change_count;
	bool scribbled; /* a later store went we do not know where */
	uint8_t cc; /* the outcomes that later branches allow */
};

struct rewinder {
	struct past past;
	const struct fwalk_memory *memory;
	uint64_t reg[ISA_GPRS];
	struct overwritten stores[FWALK_MAX_SKID];
	/* What each write to `reg` replaced, so that a path can back up. */
	uint64_t old_values[UINT8_MAX];
	uint8_t changed[UINT8_MAX];
};

#define NEXT_UNKNOWN UINT64_MAX

void fwalk_rewind_start(struct rewinder *rewinder,
			const struct fwalk_memory *memory,
			const struct fwalk_regs *regs);

/* Backs up to a copy of `past` that was taken on the path in hand. */
void fwalk_rewind_resume(struct rewinder *rewinder, const struct past *past);

/*
 * Undoes `insn` at `pc`, which led to `next`. If it overwrote sp, `sp_rise` may
 * say by how much sp rose, else 0. Returns false if it cannot have run.
 */
bool fwalk_rewind(struct rewinder *rewinder, const struct insn *insn,
		  uint64_t pc, uint64_t next, int32_t sp_rise);

/* Undoes any code at all, or with `is_call` any that kept the calling convention. */
void fwalk_rewind_unknown_code(struct rewinder *rewinder, bool is_call);

/* Where a call that has just returned went, if its register still shows it. */
bool fwalk_rewind_callee(const struct rewinder *rewinder,
			 const struct insn *call, uint64_t *callee);

#endif
