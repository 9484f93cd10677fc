/* The fields of a RISC-V instruction. */
#ifndef ENCODING_H
#define ENCODING_H

#include <stdint.h>

#define OPCODE(word) ((word)&0x7f)
#define RD(word) ((word) >> 7 & 31)
#define FUNCT3(word) ((word) >> 12 & 7)
#define RS1(word) ((word) >> 15 & 31)
#define RS2(word) ((word) >> 20 & 31)
#define FUNCT5(word) ((word) >> 27)

#define OPCODE_AMO 0x2f
#define OPCODE_JALR 0x67
#define OPCODE_JAL 0x6f
#define OPCODE_SYSTEM 0x73

/* Instructions are made of little-endian 16-bit parcels. */
static inline uint32_t encoding_parcel(const uint8_t *at)
{
	return at[0] | (uint32_t)at[1] << 8;
}

static inline uint8_t encoding_length(uint32_t parcel)
{
	return (parcel & 3) == 3 ? 4 : 2;
}

#endif
