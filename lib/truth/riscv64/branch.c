/* riscv64's branches, and what else changes sp. */
#include "lib/truth/branch.h"

#include "lib/isa/riscv64/encoding.h"

static void jump(struct branch *branch, uint32_t link, uint32_t base)
{
	if (link == CPU_LINK || link == CPU_OTHER_LINK) {
		branch->kind = BRANCH_CALL;
		branch->millicode = link == CPU_OTHER_LINK;
	} else if (branch->direct) {
		branch->kind = BRANCH_DIRECT;
	} else {
		branch->kind = base == CPU_LINK ? BRANCH_RETURN : BRANCH_JUMP;
	}
}

static void set_sp(struct branch *branch, bool sets, uint32_t source)
{
	branch->sets_sp = sets;
	branch->sp_source = (uint8_t)source;
}

static void decode_full(struct branch *branch, uint32_t word)
{
	bool to_sp = RD(word) == CPU_SP, from_sp = RS1(word) == CPU_SP;
	bool to_link = RD(word) == CPU_LINK;

	switch (OPCODE(word)) {
	case OPCODE_BRANCH:
		branch->kind = BRANCH_DIRECT;
		branch->conditional = true;
		break;
	case OPCODE_JAL:
		branch->direct = true;
		jump(branch, RD(word), 0);
		break;
	case OPCODE_JALR:
		jump(branch, RD(word), RS1(word));
		break;
	case OPCODE_LOAD:
	case OPCODE_AMO:
		set_sp(branch, to_sp, RS1(word));
		branch->loads_sp = to_sp;
		branch->sets_link = to_link;
		break;
	case OPCODE_OP_IMM:
		branch->sets_link = to_link;
		branch->makes_link = to_link && RS1(word) == CPU_LINK;
		branch->makes_other_link = RD(word) == CPU_OTHER_LINK;
		branch->adjusts_sp = to_sp && from_sp && !FUNCT3(word);
		set_sp(branch, to_sp && !from_sp, RS1(word));
		break;
	case OPCODE_OP:
		set_sp(branch, to_sp && !from_sp && RS2(word) != CPU_SP,
		       RS1(word));
		break;
	case OPCODE_AUIPC:
	case OPCODE_LUI:
		set_sp(branch, to_sp, 0);
		break;
	default:
		break;
	}
}

static void decode_compressed(struct branch *branch, uint32_t word)
{
	uint32_t source = word >> 2 & 31;
	bool to_sp = RD(word) == CPU_SP;

	switch (C_OPCODE(word)) {
	case C_BEQZ:
	case C_BNEZ:
		branch->conditional = true;
		/* fall through */
	case C_J:
		branch->kind = BRANCH_DIRECT;
		break;
	case C_ADDI:
	case C_ADDI16SP:
		branch->adjusts_sp = to_sp;
		break;
	case C_LDSP:
		set_sp(branch, to_sp, CPU_SP);
		branch->loads_sp = to_sp;
		branch->sets_link = RD(word) == CPU_LINK;
		break;
	case C_REGISTERS:
		if (!source && RD(word))
			jump(branch, word & C_LINK ? CPU_LINK : 0, RD(word));
		else /* c.mv, but not c.add */
			set_sp(branch, to_sp && !(word & C_LINK), source);
		branch->sets_link = source && RD(word) == CPU_LINK;
		break;
	default:
		break;
	}
}

static void decode_zcmp(struct branch *branch, uint32_t word)
{
	branch->adjusts_sp = CM_OPCODE(word) >= CM_PUSH;
	branch->sets_link = CM_OPCODE(word) >= CM_POP;
	if (cm_returns(word))
		branch->kind = BRANCH_RETURN;
	/* A linker makes these of jal and j, and puts their targets in a table. */
	if (CM_IS_TABLE_JUMP(word)) {
		branch->direct = true;
		jump(branch,
		     CM_INDEX(word) >= CM_FIRST_LINKING_INDEX ? CPU_LINK : 0,
		     0);
	}
}

bool branch_decode(struct branch *branch, const struct view *view, uint64_t pc)
{
	uint32_t word = 0;

	*branch = (struct branch){ .length = encoding_fetch(&word, view, pc) };
	if (view->has_zcmp && C_OPCODE(word) == C_OPCODE(CM_PUSH))
		decode_zcmp(branch, word);
	else if (branch->length == 2)
		decode_compressed(branch, word);
	else
		decode_full(branch, word);
	branch->store = encoding_store(word, view);
	return branch->length;
}
