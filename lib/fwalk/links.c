/*
 * Links alone cannot show a function that has not linked its frame: a frameless
 * leaf, a prologue, an epilogue. Its caller is then only in the link register.
 * But after a call that register holds an address in the function itself, and
 * listing that would be as wrong as leaving the caller out.
 *
 * Without tables we do not know where functions begin, except that a direct
 * call names the beginning of one. If such a beginning lies between the pc and
 * the link register, the two are in different functions.
 */
#include "insn.h"
#include "links.h"

#define UNKNOWN 0

/* Does a call end at `address`? If so, `callee` is its target or UNKNOWN. */
static bool follows_call(const struct fwalk_memory *memory,
			 unsigned int call_length, uint64_t address,
			 uint64_t *callee)
{
	uint8_t bytes[8];
	struct fwalk_region code = { address - call_length, bytes,
				     call_length };
	struct insn insn;

	if (!links_is_address(address) || !memory->read ||
	    !memory->read(memory->context, code.address, bytes, call_length))
		return false;

	fwalk_decode(&insn, &code, code.address);
	if (insn.flow != FLOW_CALL || insn.length != call_length)
		fwalk_decode(&insn, &code, address - 2); /* c.jalr, basr */
	if (insn.flow != FLOW_CALL || insn.link != ISA_RA)
		return false;
	*callee = insn.via == NO_REG ? insn.target : UNKNOWN;
	return true;
}

/* A return address belongs to the function of the call before it. */
static bool divides(uint64_t beginning, uint64_t pc, uint64_t return_address)
{
	return beginning != UNKNOWN &&
	       (beginning <= pc) != (beginning < return_address);
}

bool fwalk_links_miss_caller(const struct fwalk_memory *memory,
			     const struct fwalk_regs *regs,
			     unsigned int call_length, uint64_t saved)
{
	uint64_t ra = regs->reg[ISA_RA];
	uint64_t callee;

	if (ra == saved || !follows_call(memory, call_length, ra, &callee))
		return false;
	if (callee == regs->pc || divides(callee, regs->pc, ra))
		return true;
	return follows_call(memory, call_length, saved, &callee) &&
	       divides(callee, regs->pc, ra);
}
