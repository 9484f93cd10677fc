/*
 * The registers of the floating-point and vector units, and s390x's access
 * registers. The supervisor never uses them, so a trap leaves them in the CPU.
 * They are moved only for another task, or for a signal.
 */
#ifndef UNITS_H
#define UNITS_H

/* Offsets in struct context_units, for units.S. */
#define UNITS_FPR(n) (8 * (n))
#define UNITS_FP_CONTROL 256
#define UNITS_ACCESS 264
#define UNITS_VECTOR_CONTROL 328
#define UNITS_VECTORS 360

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct context_units {
	uint64_t fpr[32]; /* s390x has 16 */
	uint32_t fp_control; /* fcsr, or the FPC */
	bool has_fpu;
	_Alignas(8) uint32_t access[16]; /* s390x only */
	/* riscv64 only: vstart, vl, vtype and vcsr. */
	uint64_t vector_control[4];
	/* All 32 vector registers. Without a vector unit, NULL and 0. */
	uint64_t *vectors;
	size_t vectors_size;
	uint64_t jump_table; /* riscv64 with Zcmt: the CSR jvt */
};

#define UNITS_CHECK(member, offset)                                        \
	_Static_assert(offsetof(struct context_units, member) == (offset), \
		       #member)
UNITS_CHECK(fpr, UNITS_FPR(0));
UNITS_CHECK(fp_control, UNITS_FP_CONTROL);
UNITS_CHECK(access, UNITS_ACCESS);
UNITS_CHECK(vector_control, UNITS_VECTOR_CONTROL);
UNITS_CHECK(vectors, UNITS_VECTORS);

/* Finds out which units this CPU has, and gives each register the value 0. */
void context_units_init(struct context_units *units);

/* Whether the CPU gives the encodings of c.fsdsp to Zcmp or Zcmt. */
bool context_has_zcmp(void);

/* What a task may use of this CPU, as the bits of Linux's AT_HWCAP. */
uint64_t context_units_hwcap(const struct context_units *units);

/* From the CPU's registers to `units`. */
void context_units_save(struct context_units *units);

/* The other way. Returns false if the CPU refuses a value. */
bool context_units_load(struct context_units *units);

#endif
#endif
