/* Fetching a z/Architecture instruction, and finding what an EXECUTE carries out. */
#ifndef ENCODING_H
#define ENCODING_H

#include "lib/elf/view.h"
#include "lib/isa/store.h"

#define ENCODING_MAX_LENGTH 6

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
	BRXH = 0x8400,
	BRXLE = 0x8500,
	BXH = 0x8600,
	BXLE = 0x8700,
	BRC = 0xa704,
	BRAS = 0xa705,
	BRCT = 0xa706,
	BRCTG = 0xa707,
	AGHI = 0xa70b,
	LGDR = 0xb3cd,
	LTGR = 0xb902,
	LGR = 0xb904,
	BCTGR = 0xb946,
	NGRK = 0xb9e4,
	AGRK = 0xb9e8,
	SGRK = 0xb9e9,
	LARL = 0xc000,
	BRCL = 0xc004,
	BRASL = 0xc005,
	AGFI = 0xc208,
	LGRL = 0xc408,
	EXRL = 0xc600,
	BRCTH = 0xcc06,
	TRTR = 0xd000,
	MVC = 0xd200,
	NC = 0xd400,
	CLC = 0xd500,
	OC = 0xd600,
	XC = 0xd700,
	TR = 0xdc00,
	TRT = 0xdd00,
	LTG = 0xe302,
	LG = 0xe304,
	STG = 0xe324,
	BCTG = 0xe346,
	BIC = 0xe347,
	LAY = 0xe371,
	LMG = 0xeb04,
	STMG = 0xeb24,
	BXHG = 0xeb44,
	BXLEG = 0xeb45,
	BRXHG = 0xec44,
	BRXLG = 0xec45,
	CGRJ = 0xec64,
	CLGRJ = 0xec65,
	CRJ = 0xec76,
	CLRJ = 0xec77,
	CGIJ = 0xec7c,
	CLIJ = 0xec7f,
	AGHIK = 0xecd9,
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
static inline uint8_t encoding_fetch(uint8_t *bytes, const struct view *view,
				     uint64_t pc)
{
	static const uint8_t lengths[4] = { 2, 4, 4, 6 };

	for (size_t i = 0; !i || i < lengths[*bytes >> 6]; i += 2)
		if (!view_fetch(view, pc + i, bytes + i))
			return 0;
	return lengths[*bytes >> 6];
}

static inline unsigned int encoding_opcode(const uint8_t *bytes)
{
	unsigned int opcode = (unsigned int)bytes[0] << 8;

	switch (bytes[0]) {
	case 0xa7:
	case 0xc0:
	case 0xc2:
	case 0xc4:
	case 0xc6:
	case 0xcc:
		return opcode | (bytes[1] & 15);
	case 0xb3:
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
static inline uint64_t encoding_operand(const struct fwalk_regs *regs,
					unsigned int number)
{
	return number ? regs->reg[number] : 0;
}

/* Replaces the EXECUTE instruction at `pc` with the one that it will carry out. */
static inline bool encoding_fetch_target(uint8_t *bytes,
					 const struct view *view, uint64_t pc)
{
	const struct fwalk_regs *regs = view->regs;
	uint8_t modifier = (uint8_t)encoding_operand(regs, bytes[1] >> 4);
	uint64_t target;

	if (encoding_opcode(bytes) == EXRL) {
		int64_t halfwords = (int32_t)bytes_big_endian(bytes + 2, 4);

		target = pc + (uint64_t)halfwords * 2;
	} else {
		target = encoding_operand(regs, bytes[1] & 15) +
			 encoding_operand(regs, bytes[2] >> 4) +
			 (bytes_big_endian(bytes + 2, 2) & 0xfff);
	}
	if (!encoding_fetch(bytes, view, target))
		return false;
	bytes[1] |= modifier;
	return true;
}

static inline bool encoding_is_execute(const uint8_t *bytes)
{
	return encoding_opcode(bytes) == EX || encoding_opcode(bytes) == EXRL;
}

/* QEMU carries these out as a part of the EXECUTE. Others it counts apart. */
static inline bool encoding_executes_as_one(unsigned int opcode)
{
	return opcode == SVC || opcode == TRTR || opcode == MVC ||
	       opcode == NC || opcode == CLC || opcode == OC || opcode == XC ||
	       opcode == TR || opcode == TRT;
}

/* The displacement of the formats RSY and RXY. */
static inline int32_t encoding_long_offset(const uint8_t *bytes)
{
	return (int8_t)bytes[4] * 4096 + (bytes[2] & 15) * 256 + bytes[3];
}

/* stmg, or stg without an index register. */
static inline struct store encoding_store(const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4, second = bytes[1] & 15;
	struct store store = { .first = (uint8_t)first,
			       .stride = 1,
			       .base = bytes[2] >> 4,
			       .offset = encoding_long_offset(bytes) };

	if (encoding_opcode(bytes) == STMG)
		store.count = (uint8_t)((second - first) % 16 + 1);
	else
		store.count = encoding_opcode(bytes) == STG && !second;
	return store;
}

#endif
