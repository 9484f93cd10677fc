/* What an instruction may do to the chain. This is all that the truth decodes. */
#ifndef INSN_H
#define INSN_H

#include "arch/mmu.h"
#include "lib/fwalk/fwalk.h"

enum insn_kind {
	INSN_OTHER,
	INSN_CALL, /* branches, and writes a link register */
	INSN_JUMP, /* may branch to an address from a register */
	INSN_RETURN, /* an INSN_JUMP through the usual link register */
};

struct insn {
	enum insn_kind kind;
	uint8_t length;
	bool varies; /* what it does depends on registers: s390x's EXECUTE */
	bool adjusts_sp; /* adds a constant to sp, and so stays on its stack */
	/* s390x only. */
	bool is_syscall;
	bool counts_twice; /* an EXECUTE that is two steps */
	/* The rest describe a call. */
	bool direct; /* its target is in the instruction */
	bool millicode; /* the callee may return with sp moved */
	bool skips_data; /* it has the form of a branch over a literal pool */
};

/* Decodes the instruction at regs->pc. Returns false if it cannot be fetched. */
bool insn_decode(struct insn *insn, const struct mmu_space *space,
		 const struct fwalk_regs *regs);

#endif
