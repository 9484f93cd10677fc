/* The fields of a RISC-V instruction. */
#ifndef ENCODING_H
#define ENCODING_H

#include "lib/elf/view.h"

#define OPCODE(word) ((word)&0x7f)
#define RD(word) ((word) >> 7 & 31)
#define FUNCT3(word) ((word) >> 12 & 7)
#define RS1(word) ((word) >> 15 & 31)
#define RS2(word) ((word) >> 20 & 31)
#define FUNCT5(word) ((word) >> 27)

#define OPCODE_AMO 0x2f
#define OPCODE_BRANCH 0x63
#define OPCODE_JALR 0x67
#define OPCODE_JAL 0x6f
#define OPCODE_SYSTEM 0x73

/* c.jr and c.jalr, told apart by bit 12. Their register is where rd would be. */
#define C_JUMP_MASK 0xe07f
#define C_JUMP 0x8002
#define C_LINK 0x1000

/* Another compressed instruction's funct3 and quadrant. */
#define C_OPCODE(parcel) ((parcel)&0xe003)
#define C_J 0xa001
#define C_BEQZ 0xc001
#define C_BNEZ 0xe001

/* Instructions are made of little-endian 16-bit parcels. */
static inline uint32_t encoding_parcel(const uint8_t *at)
{
	return at[0] | (uint32_t)at[1] << 8;
}

static inline uint8_t encoding_length(uint32_t parcel)
{
	return (parcel & 3) == 3 ? 4 : 2;
}

/* Returns the instruction's length, or 0 if it cannot be fetched. */
static inline uint8_t encoding_fetch(uint32_t *word, const struct view *view,
				     uint64_t pc)
{
	uint8_t bytes[4] = { 0 };

	if (!view_fetch(view, pc, bytes) ||
	    (encoding_length(bytes[0]) > 2 &&
	     !view_fetch(view, pc + 2, bytes + 2)))
		return 0;
	*word = encoding_parcel(bytes) | encoding_parcel(bytes + 2) << 16;
	return encoding_length(*word);
}

#endif
