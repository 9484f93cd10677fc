/* s390x's calls and indirect branches. Any register can be a link register. */
#include "lib/truth/branch.h"

#include "lib/base/bytes.h"

#define R14 14
#define R15 15
#define MAX_LENGTH 6

/* Opcodes; where one has an extension, that is its low byte. */
enum {
	BALR = 0x0500,
	BCTR = 0x0600,
	BCR = 0x0700,
	SVC = 0x0a00,
	BSM = 0x0b00,
	BASSM = 0x0c00,
	BASR = 0x0d00,
	LA = 0x4100,
	EX = 0x4400,
	BAL = 0x4500,
	BCT = 0x4600,
	BC = 0x4700,
	BAS = 0x4d00,
	BXH = 0x8600,
	BXLE = 0x8700,
	BRAS = 0xa705,
	AGHI = 0xa70b,
	BCTGR = 0xb946,
	BRASL = 0xc005,
	AGFI = 0xc208,
	EXRL = 0xc600,
	TRTR = 0xd000,
	MVC = 0xd200,
	NC = 0xd400,
	CLC = 0xd500,
	OC = 0xd600,
	XC = 0xd700,
	TR = 0xdc00,
	TRT = 0xdd00,
	BCTG = 0xe346,
	BIC = 0xe347,
	LAY = 0xe371,
	BXHG = 0xeb44,
	BXLEG = 0xeb45,
	CGRB = 0xece4,
	CLGRB = 0xece5,
	CRB = 0xecf6,
	CLRB = 0xecf7,
	CGIB = 0xecfc,
	CLGIB = 0xecfd,
	CIB = 0xecfe,
	CLIB = 0xecff,
};

/* Returns the instruction's length, or 0 if it cannot be fetched. */
static uint8_t fetch(uint8_t *bytes, const struct mmu_space *space,
		     uint64_t address)
{
	static const uint8_t lengths[4] = { 2, 4, 4, 6 };
	const uint8_t *at = mmu_find(space, address, MMU_EXECUTE);
	uint8_t length;

	if (!at || address % 2)
		return 0;
	length = lengths[*at >> 6];
	for (uint8_t i = 0; i < length; i += 2, at += 2) {
		if ((address + i) % MMU_PAGE == 0)
			at = mmu_find(space, address + i, MMU_EXECUTE);
		if (!at)
			return 0;
		bytes[i] = at[0];
		bytes[i + 1] = at[1];
	}
	return length;
}

static unsigned int opcode_of(const uint8_t *bytes)
{
	unsigned int opcode = (unsigned int)bytes[0] << 8;

	switch (bytes[0]) {
	case 0xa7:
	case 0xc0:
	case 0xc2:
	case 0xc6:
		return opcode | (bytes[1] & 15);
	case 0xb9:
		return opcode | bytes[1];
	case 0xe3:
	case 0xeb:
	case 0xec:
		return opcode | bytes[5];
	default:
		return opcode;
	}
}

/* In an address, and as EXECUTE's modifier, register 0 stands for zero. */
static uint64_t operand(const struct fwalk_regs *regs, unsigned int number)
{
	return number ? regs->reg[number] : 0;
}

/* Replaces an EXECUTE instruction with the one that it will carry out. */
static bool fetch_target(uint8_t *bytes, const struct mmu_space *space,
			 const struct fwalk_regs *regs)
{
	uint8_t modifier = (uint8_t)operand(regs, bytes[1] >> 4);
	uint64_t target;

	if (opcode_of(bytes) == EXRL) {
		int64_t halfwords = (int32_t)bytes_big_endian(bytes + 2, 4);

		target = regs->pc + (uint64_t)halfwords * 2;
	} else {
		target = operand(regs, bytes[1] & 15) +
			 operand(regs, bytes[2] >> 4) +
			 (bytes_big_endian(bytes + 2, 2) & 0xfff);
	}
	if (!fetch(bytes, space, target))
		return false;
	bytes[1] |= modifier;
	return true;
}

/* QEMU carries these out as a part of the EXECUTE. Others it counts apart. */
static bool executes_as_one(unsigned int opcode)
{
	return opcode == SVC || opcode == TRTR || opcode == MVC ||
	       opcode == NC || opcode == CLC || opcode == OC || opcode == XC ||
	       opcode == TR || opcode == TRT;
}

static void classify(struct insn *insn, const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4;
	unsigned int second = bytes[1] & 15;

	switch (opcode_of(bytes)) {
	case BALR:
	case BASR:
	case BASSM:
		/* With register 0 as the target, they only read the pc. */
		insn->kind = second ? INSN_CALL : INSN_OTHER;
		break;
	case BRAS:
		insn->skips_data = first != R14 && (int8_t)bytes[2] >= 0;
		/* fall through */
	case BRASL:
		insn->direct = true;
		/* fall through */
	case BAL:
	case BAS:
		insn->kind = INSN_CALL;
		break;
	case BCR:
		insn->kind = second == R14 ? INSN_RETURN : INSN_JUMP;
		break;
	case BC:
	case BCT:
	case BCTG:
	case BCTGR:
	case BCTR:
	case BIC:
	case BSM:
	case BXH:
	case BXHG:
	case BXLE:
	case BXLEG:
	case CGRB ... CLGRB:
	case CRB ... CLRB:
	case CGIB ... CLIB:
		insn->kind = INSN_JUMP;
		break;
	case AGHI:
	case AGFI:
		insn->adjusts_sp = first == R15;
		break;
	case LA:
	case LAY:
		insn->adjusts_sp = first == R15 && !second &&
				   bytes[2] >> 4 == R15;
		break;
	case SVC:
		insn->is_syscall = true;
		break;
	default:
		break;
	}
}

bool insn_decode(struct insn *insn, const struct mmu_space *space,
		 const struct fwalk_regs *regs)
{
	uint8_t bytes[MAX_LENGTH] = { 0 };
	unsigned int opcode;

	*insn = (struct insn){ .length = fetch(bytes, space, regs->pc) };
	opcode = opcode_of(bytes);
	if (!insn->length)
		return false;
	insn->varies = opcode == EX || opcode == EXRL;
	if (insn->varies && !fetch_target(bytes, space, regs))
		return false;
	insn->counts_twice = insn->varies && !executes_as_one(opcode_of(bytes));
	classify(insn, bytes);
	return true;
}
