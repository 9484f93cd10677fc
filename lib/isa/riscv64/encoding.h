/* The fields of a RISC-V instruction. */
#ifndef ENCODING_H
#define ENCODING_H

#include "lib/elf/view.h"
#include "lib/isa/riscv64/registers.h"
#include "lib/isa/store.h"

#define OPCODE(word) ((word)&0x7f)
#define RD(word) ((word) >> 7 & 31)
#define FUNCT3(word) ((word) >> 12 & 7)
#define RS1(word) ((word) >> 15 & 31)
#define RS2(word) ((word) >> 20 & 31)
#define FUNCT5(word) ((word) >> 27)

#define OPCODE_LOAD 0x03
#define OPCODE_OP_IMM 0x13
#define OPCODE_AUIPC 0x17
#define OPCODE_STORE 0x23
#define OPCODE_AMO 0x2f
#define OPCODE_OP 0x33
#define OPCODE_LUI 0x37
#define OPCODE_BRANCH 0x63
#define OPCODE_JALR 0x67
#define OPCODE_JAL 0x6f
#define OPCODE_SYSTEM 0x73
#define FUNCT3_DOUBLE 3

/* c.jr and c.jalr, told apart by bit 12. Their register is where rd would be. */
#define C_JUMP_MASK 0xe07f
#define C_JUMP 0x8002
#define C_LINK 0x1000
#define C_EBREAK 0x9002

/* Another compressed instruction's funct3 and quadrant. */
#define C_OPCODE(parcel) ((parcel)&0xe003)
#define C_ADDI4SPN 0x0000
#define C_ADDI 0x0001
#define C_FLDSP 0x2002
#define C_ADDI16SP 0x6001
#define C_LDSP 0x6002
#define C_REGISTERS 0x8002 /* c.jr, c.jalr, c.mv and c.add */
#define C_J 0xa001
#define C_BEQZ 0xc001
#define C_SD 0xe000
#define C_BNEZ 0xe001
#define C_SDSP 0xe002

/* Zcmp and Zcmt. A core that has neither reads these as c.fsdsp. */
#define CM_OPCODE(parcel) ((parcel)&0xff03)
#define CM_PUSH 0xb802
#define CM_POP 0xba02
#define CM_POPRETZ 0xbc02
#define CM_POPRET 0xbe02
#define CM_IS_TABLE_JUMP(parcel) (((parcel)&0xfc03) == 0xa002)
#define CM_INDEX(parcel) ((parcel) >> 2 & 0xff)
#define CM_FIRST_LINKING_INDEX 32 /* from here on it is cm.jalt, not cm.jt */

/* `count` bits from bit `from`, moved to bit `to`. */
static inline int32_t encoding_bits(uint32_t word, int from, int count, int to)
{
	return (int32_t)((word >> from & ((1u << count) - 1)) << to);
}

static inline bool cm_returns(uint32_t parcel)
{
	return CM_OPCODE(parcel) == CM_POPRET ||
	       CM_OPCODE(parcel) == CM_POPRETZ;
}

/* The bytes that a push or pop moves: ra at the bottom, then s0 and on. */
static inline int32_t cm_saved_size(uint32_t parcel)
{
	int32_t list = encoding_bits(parcel, 4, 4, 0);

	return 8 * (list == 15 ? 13 : list - 3);
}

/* Where a pop finds ra, from sp. */
static inline int32_t cm_link_offset(uint32_t parcel)
{
	return cm_saved_size(parcel) % 16 + encoding_bits(parcel, 2, 2, 4);
}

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

/* What a branch, a jal or a jalr adds to the pc, or to its register. */
static inline uint64_t encoding_jump_offset(uint32_t word)
{
	int32_t sign =
		encoding_bits(word, encoding_length(word) == 2 ? 12 : 31, 1, 0);
	int64_t offset;

	if (C_OPCODE(word) == C_J)
		offset = -sign * 2048 + encoding_bits(word, 11, 1, 4) +
			 encoding_bits(word, 9, 2, 8) +
			 encoding_bits(word, 8, 1, 10) +
			 encoding_bits(word, 7, 1, 6) +
			 encoding_bits(word, 6, 1, 7) +
			 encoding_bits(word, 3, 3, 1) +
			 encoding_bits(word, 2, 1, 5);
	else if (encoding_length(word) == 2)
		offset = -sign * 256 + encoding_bits(word, 10, 2, 3) +
			 encoding_bits(word, 5, 2, 6) +
			 encoding_bits(word, 3, 2, 1) +
			 encoding_bits(word, 2, 1, 5);
	else if (OPCODE(word) == OPCODE_JAL)
		offset = -sign * (1 << 20) + encoding_bits(word, 21, 10, 1) +
			 encoding_bits(word, 20, 1, 11) +
			 encoding_bits(word, 12, 8, 12);
	else if (OPCODE(word) == OPCODE_BRANCH)
		offset = -sign * 4096 + encoding_bits(word, 25, 6, 5) +
			 encoding_bits(word, 8, 4, 1) +
			 encoding_bits(word, 7, 1, 11);
	else
		offset = (int32_t)word >> 20;
	return (uint64_t)offset;
}

/* Of cm.push, only ra and s0 are given. */
static inline struct store encoding_store(uint32_t word,
					  const struct view *view)
{
	struct store store = { .count = 1, .base = CPU_SP };

	if (OPCODE(word) == OPCODE_STORE && FUNCT3(word) == FUNCT3_DOUBLE) {
		store.first = RS2(word);
		store.base = RS1(word);
		store.offset = ((int32_t)word >> 20 & ~31) | (int32_t)RD(word);
	} else if (C_OPCODE(word) == C_SDSP) {
		store.first = word >> 2 & 31;
		store.offset = encoding_bits(word, 10, 3, 3) |
			       encoding_bits(word, 7, 3, 6);
	} else if (C_OPCODE(word) == C_SD) {
		store.first = 8 | (word >> 2 & 7);
		store.base = 8 | (word >> 7 & 7);
		store.offset = encoding_bits(word, 10, 3, 3) |
			       encoding_bits(word, 5, 2, 6);
	} else if (view->has_zcmp && CM_OPCODE(word) == CM_PUSH) {
		store.count = cm_saved_size(word) > 8 ? 2 : 1;
		store.first = CPU_LINK;
		store.stride = CPU_FRAME - CPU_LINK;
		store.offset = -cm_saved_size(word);
	} else {
		store.count = 0;
	}
	return store;
}

#endif
