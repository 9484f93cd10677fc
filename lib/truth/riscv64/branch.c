/* riscv64's calls and indirect jumps: jal, jalr, c.jr and c.jalr. */
#include "lib/truth/branch.h"

#include "lib/isa/riscv64/encoding.h"

#define RA 1
#define SP 2
#define T0 5 /* the alternate link register */

/* c.jr and c.jalr, told apart by bit 12. Their register is where rd would be. */
#define C_JUMP_MASK 0xe07f
#define C_JUMP 0x8002
#define C_LINK 0x1000

/* addi and c.addi with sp as the destination, and c.addi16sp. */
#define ADDI_SP_MASK 0x000fffff
#define ADDI_SP (SP << 15 | SP << 7 | 0x13)
#define C_ADDI_SP_MASK 0xef83
#define C_ADDI_SP (SP << 7 | 0x0001)
#define C_ADDI16SP (SP << 7 | 0x6001)

static bool adjusts_sp(uint32_t word)
{
	return (word & ADDI_SP_MASK) == ADDI_SP ||
	       (word & C_ADDI_SP_MASK) == C_ADDI_SP ||
	       (word & C_ADDI_SP_MASK) == C_ADDI16SP;
}

static void classify(struct insn *insn, uint32_t link, uint32_t base)
{
	if (link == RA || link == T0) {
		insn->kind = INSN_CALL;
		insn->millicode = link == T0;
	} else if (!insn->direct) {
		insn->kind = base == RA ? INSN_RETURN : INSN_JUMP;
	}
}

bool insn_decode(struct insn *insn, const struct mmu_space *space,
		 const struct fwalk_regs *regs)
{
	const uint8_t *at = mmu_find(space, regs->pc, MMU_EXECUTE);
	uint32_t word;

	*insn = (struct insn){ .kind = INSN_OTHER };
	if (!at || regs->pc % 2)
		return false;
	word = encoding_parcel(at);
	insn->length = encoding_length(word);
	if (insn->length > 2) {
		/* The second parcel may be on another page. */
		at = mmu_find(space, regs->pc + 2, MMU_EXECUTE);
		if (!at)
			return false;
		word |= encoding_parcel(at) << 16;
	}
	insn->adjusts_sp = adjusts_sp(word);
	if ((word & C_JUMP_MASK) == C_JUMP && RD(word)) {
		classify(insn, word & C_LINK ? RA : 0, RD(word));
	} else if (OPCODE(word) == OPCODE_JAL) {
		insn->direct = true;
		classify(insn, RD(word), 0);
	} else if (OPCODE(word) == OPCODE_JALR) {
		classify(insn, RD(word), RS1(word));
	}
	return true;
}
