/* The few riscv64 instructions that peek.h looks for, as raw bits. */
#ifndef FWALK_PATTERNS_H
#define FWALK_PATTERNS_H

#include "fields.h"
#include "peek.h"

#define PATTERN_CALL_LENGTH 4 /* the longest, and that of any instruction */
#define PATTERN_TRAMPOLINE_LENGTH 8

enum {
	/* Under a mask of 0x7f. */
	PATTERN_JAL = 0x6f,
	PATTERN_JALR = 0x67,
	/* Under 0xfffff, with any offset from sp. */
	PATTERN_LD_RA = 0x13083,
	PATTERN_LD_S0 = 0x13403,
	PATTERN_ADDI_S0 = 0x10413,
	/* Under 0x1fff07f. */
	PATTERN_SD_RA = 0x113023,
	/* Under 0xef83. */
	PATTERN_C_LDSP_RA = 0x6082,
	PATTERN_C_LDSP_S0 = 0x6402,
	/* Under 0xe07f. */
	PATTERN_C_SDSP_RA = 0xe006,
	/* Under 0xf07f, with a register other than x0. */
	PATTERN_C_JR = 0x8002,
	PATTERN_C_JALR = 0x9002,
	/* Under 0xe003. */
	PATTERN_C_J = 0xa001,
	/* Under 0xfc03. Zcmt's cm.jalt, if the index is at least 32. */
	PATTERN_CM_JT = 0xa002,
	/* Under 0xe01f. With no offset it is the illegal instruction. */
	PATTERN_C_ADDI4SPN_S0 = 0x0000,
	/* Whole: `li a7, 139`, which is rt_sigreturn, and `ecall`. */
	PATTERN_LI_A7_SIGRETURN = 0x08b00893,
	PATTERN_ECALL = 0x00000073,
};

/* A signal frame holds a siginfo_t, then a ucontext_t with this at 176. */
#define PATTERN_SAVED_PC (128 + 176)

static inline uint32_t pattern_word(const uint8_t *bytes)
{
	return bytes_halfword(bytes + 2) << 16 | bytes_halfword(bytes);
}

static inline bool pattern_is_c_jump(uint32_t half, uint32_t jump)
{
	return (half & 0xf07f) == jump && bits(half, 11, 7, 0);
}

static inline bool pattern_is_short_call(uint32_t half)
{
	return pattern_is_c_jump(half, PATTERN_C_JALR) ||
	       ((half & 0xfc03) == PATTERN_CM_JT && bits(half, 9, 7, 0));
}

/* `bytes` end at `address`. */
static inline enum peek_call pattern_call(const uint8_t *bytes,
					  uint64_t address, uint64_t *callee)
{
	uint32_t word = pattern_word(bytes), link = bits(word, 11, 7, 0);

	if (((word & 0x7f) != PATTERN_JAL && (word & 0x7f) != PATTERN_JALR) ||
	    (link != ISA_RA && link != T0))
		return pattern_is_short_call(word >> 16) ? PEEK_CALL :
							   PEEK_NO_CALL;
	if ((word & 0x7f) == PATTERN_JAL)
		*callee = address - 4 + jal_distance(word);
	return link == ISA_RA ? PEEK_CALL : PEEK_OTHER_CALL;
}

/* Where the signal frame holds the pc, or 0 if this is no trampoline. */
static inline unsigned int pattern_trampoline(const uint8_t *bytes)
{
	return pattern_word(bytes) == PATTERN_LI_A7_SIGRETURN &&
			       pattern_word(bytes + 4) == PATTERN_ECALL ?
		       PATTERN_SAVED_PC :
		       0;
}

/* From the saved pc, which has the place of x0. No rule reads that. */
static inline unsigned int pattern_saved_register(unsigned int reg)
{
	return 8 * reg;
}

static inline unsigned int pattern_jump_effects(uint32_t link, uint32_t base)
{
	if (link)
		return link == ISA_RA ? PEEK_CALLS :
					PEEK_SAVES_RA | PEEK_ESCAPES;
	return base == ISA_RA ? PEEK_RETURNS : PEEK_ESCAPES;
}

static inline unsigned int pattern_compressed_effects(uint32_t half,
						      uint64_t *pc)
{
	*pc += (half & 0xe003) == PATTERN_C_J ? c_j_distance(half) : 2;
	if ((half & 0xe01f) == PATTERN_C_ADDI4SPN_S0)
		return half ? PEEK_LINKS : PEEK_ESCAPES;
	if (half % 4 != 2)
		return 0;
	if ((half & 0xef83) == PATTERN_C_LDSP_RA)
		return PEEK_LOADS_RA;
	if ((half & 0xef83) == PATTERN_C_LDSP_S0)
		return PEEK_UNLINKS;
	if (pattern_is_c_jump(half, PATTERN_C_JALR))
		return PEEK_CALLS;
	if (pattern_is_c_jump(half, PATTERN_C_JR))
		return pattern_jump_effects(0, bits(half, 11, 7, 0));
	return (half & 0xe07f) == PATTERN_C_SDSP_RA ? PEEK_SAVES_RA : 0;
}

/* A set of peek_effects. Moves `pc` on, or to a plain jump's target. */
static inline unsigned int pattern_effects(const uint8_t *bytes, uint64_t *pc)
{
	uint32_t word = pattern_word(bytes), link = bits(word, 11, 7, 0);

	if (word % 4 != 3)
		return pattern_compressed_effects(word & 0xffff, pc);
	if ((word & 0xfff) == PATTERN_JAL) {
		*pc += jal_distance(word);
		return 0;
	}
	*pc += 4;
	if ((word & 0x7f) == PATTERN_JAL || (word & 0x7f) == PATTERN_JALR)
		return pattern_jump_effects(link, bits(word, 19, 15, 0));
	switch (word & 0xfffff) {
	case PATTERN_LD_RA:
		return PEEK_LOADS_RA;
	case PATTERN_LD_S0:
		return PEEK_UNLINKS;
	case PATTERN_ADDI_S0:
		return PEEK_LINKS;
	default:
		return (word & 0x1fff07f) == PATTERN_SD_RA ? PEEK_SAVES_RA : 0;
	}
}

#endif
