/*
 * The layout of a .sframe section, as "The SFrame Format" gives it:
 *
 *	header | one FDE for each function | the FREs of each function
 *
 * An FRE is a row: an offset into the function, a byte of information, and a few
 * data words. It holds until the next one. Version 3 keeps an FDE's attributes
 * just before its FREs, and has "flexible" FDEs, whose FREs name registers.
 */
#ifndef FWALK_SFRAME_FORMAT_H
#define FWALK_SFRAME_FORMAT_H

#include "fwalk_sframe.h"
#include "region.h"
#include "table.h"

#define SFRAME_MAGIC 0xdee2
#define SFRAME_ABI_S390X_ENDIAN_BIG 4

#define SFRAME_F_FDE_SORTED 0x1
#define SFRAME_F_FRAME_POINTER 0x2
/* A function's start is counted from its FDE, and not from the section. */
#define SFRAME_F_FDE_FUNC_START_PCREL 0x4

#define SFRAME_LAYOUT __attribute__((packed, may_alias))

struct SFRAME_LAYOUT sframe_header {
	uint16_t magic;
	uint8_t version, flags, abi_arch;
	int8_t cfa_fixed_fp_offset, cfa_fixed_ra_offset; /* s390x has neither */
	uint8_t auxhdr_len;
	uint32_t num_fdes, num_fres, fre_len;
	uint32_t fdeoff, freoff; /* from the end of the auxiliary header */
};

struct SFRAME_LAYOUT sframe_fde_v2 {
	int32_t start;
	uint32_t size, fre_off, num_fres;
	uint8_t info, rep_size;
	uint16_t padding;
};

struct SFRAME_LAYOUT sframe_fde_v3 {
	int64_t start;
	uint32_t size, fre_off;
};

struct SFRAME_LAYOUT sframe_attributes {
	uint16_t num_fres;
	uint8_t info, info2, rep_size;
};

/* An FDE's `info`. Sizes are stored as their logarithms: 1, 2 or 4 bytes. */
#define FDE_OFFSET_SIZE 0x0f
#define FDE_PCTYPE_MASK 0x10 /* the FREs repeat every rep_size bytes */
#define FDE_SIGNAL 0x80
#define LARGEST_SIZE 2

/* Its `info2`. */
#define FDE_TYPE 0x1f
#define SFRAME_FDE_TYPE_FLEX 1

/* An FRE's byte of information. With no data words, the frame is the outermost. */
#define FRE_BASE_IS_SP 0x01
#define FRE_COUNT_SHIFT 1
#define FRE_COUNT_MASK 15
#define FRE_SIZE_SHIFT 5
#define FRE_SIZE_MASK 3

/*
 * A flexible FRE has a control word and an offset for each of the CFA, ra and fp.
 * In either kind, a lone zero stands for a register that has not been saved.
 */
#define CONTROL_REGISTER 0x1
#define CONTROL_DEREF 0x2
#define CONTROL_REGISTER_SHIFT 3

/* The CFA's offset is stored less ISA_CFA_BIAS, and in these units. */
#define CFA_OFFSET_UNIT 8

static inline struct fwalk_sframe_value sframe_in_register(unsigned int reg)
{
	return (struct fwalk_sframe_value){ .base = (uint8_t)reg };
}

#endif
