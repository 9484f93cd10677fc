/* riscv64's calls and indirect jumps: jal, jalr, c.jr and c.jalr. */
#include "lib/truth/branch.h"

#include "lib/isa/riscv64/encoding.h"
#include "registers.h"

#define T0 5 /* the alternate link register */

/* addi and c.addi with sp as the destination, and c.addi16sp. */
#define ADDI_SP_MASK 0x000fffff
#define ADDI_SP (CPU_SP << 15 | CPU_SP << 7 | 0x13)
#define C_ADDI_SP_MASK 0xef83
#define C_ADDI_SP (CPU_SP << 7 | 0x0001)
#define C_ADDI16SP (CPU_SP << 7 | 0x6001)

static bool adjusts_sp(uint32_t word)
{
	return (word & ADDI_SP_MASK) == ADDI_SP ||
	       (word & C_ADDI_SP_MASK) == C_ADDI_SP ||
	       (word & C_ADDI_SP_MASK) == C_ADDI16SP;
}

static void classify(struct branch *branch, uint32_t link, uint32_t base)
{
	if (link == CPU_LINK || link == T0) {
		branch->kind = BRANCH_CALL;
		branch->millicode = link == T0;
	} else if (!branch->direct) {
		branch->kind = base == CPU_LINK ? BRANCH_RETURN : BRANCH_JUMP;
	}
}

bool branch_decode(struct branch *branch, const struct view *view)
{
	uint32_t word = 0;

	*branch = (struct branch){ .length = encoding_fetch(&word, view,
							    view->regs->pc) };
	branch->adjusts_sp = adjusts_sp(word);
	if ((word & C_JUMP_MASK) == C_JUMP && RD(word)) {
		classify(branch, word & C_LINK ? CPU_LINK : 0, RD(word));
	} else if (OPCODE(word) == OPCODE_JAL) {
		branch->direct = true;
		classify(branch, RD(word), 0);
	} else if (OPCODE(word) == OPCODE_JALR) {
		classify(branch, RD(word), RS1(word));
	}
	return branch->length;
}
