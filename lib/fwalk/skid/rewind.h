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

/* What is known at some earlier moment. */
struct past {
	uint32_t known; /* registers whose low halves are in `reg` */
	uint32_t whole; /* those whose upper halves are too */
	uint16_t agreements; /* checks that could have failed */
	uint8_t store_count;
	bool scribbled; /* a later store went we do not know where */
	uint8_t cc; /* the outcomes that later branches allow */
	uint64_t reg[ISA_GPRS];
};

/* Shared by all paths. A path owns the first `store_count` stores. */
struct rewinder {
	const struct fwalk_memory *memory;
	struct overwritten stores[FWALK_MAX_SKID];
};

#define SP_RISE_UNKNOWN INT64_MIN

void fwalk_rewind_start(struct past *past, const struct fwalk_regs *regs);
void fwalk_rewind_copy(struct past *to, const struct past *from);

/*
 * Undoes `insn` at `pc`, which led to `next`. If it overwrote sp, `sp_rise` may
 * say by how much sp rose. Returns false if it cannot have run.
 */
bool fwalk_rewind(struct past *past, struct rewinder *rewinder,
		  const struct insn *insn, uint64_t pc, uint64_t next,
		  int64_t sp_rise);

#endif
