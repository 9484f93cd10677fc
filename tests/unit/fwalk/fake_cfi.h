/*
 * Writes CFI for the tests. Each describes the same function in another way, and
 * expects the same chain:
 *
 *	F + 0   the return address is in its register
 *	F + 8   FRAME bytes are pushed, and the return address is at CFA - 8
 *
 * F is called from the outermost function, at START.
 */
#ifndef FAKE_CFI_H
#define FAKE_CFI_H

#include "fake_task.h"

#define START 0x10000u
#define RETURN (START + 4)
#define F 0x10040u
#define F_SIZE 0x40u
#define SECTION 0x18000u
#define FRAME 64
#define SP (FAKE_STACK + 0x100)
#define CFA (SP + FRAME + ISA_CFA_BIAS)

/* A LEB128 number of two bytes. */
#define LEB2(number) (uint8_t)(0x80 | ((number)&0x7f)), (((number) >> 7) & 0x7f)
#define PUSHED LEB2(FRAME + ISA_CFA_BIAS)
#define ADVANCE_8 0x48
#define CFA_OFFSET 0x0e, PUSHED
#define RA_SAVED (0x80 | ISA_RA), 1
#define USUAL ADVANCE_8, CFA_OFFSET, RA_SAVED

#define BYTES(...)                        \
	(const uint8_t[]){ __VA_ARGS__ }, \
		sizeof((const uint8_t[]){ __VA_ARGS__ })

struct style {
	bool debug_frame;
	bool dwarf64;
	unsigned int version;
	const char *augmentation;
	uint8_t encoding;
};

#define ORDERED(low, high) (ISA_BIG_ENDIAN ? (high) : (low))

extern const struct style usual;

/* Builds a table in which `program` describes F, and stops at F + 8. */
void describe(const struct style *style, const uint8_t *program, size_t size);

void expect_whole(const struct style *style, const uint8_t *program,
		  size_t size);
void expect_unsupported(const uint8_t *program, size_t size);

#endif
