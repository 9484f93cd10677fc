/*
 * DWARF call frame information, with a rule for every register. libfwalk keeps only
 * the few columns that a walk needs, and mends what it finds wrong. This reader is
 * for judging the CFI itself, so it gives each row as it was written.
 *
 * It serves both ISAs, on the host and in the firmware, and allocates nothing.
 * Registers have their DWARF numbers.
 */
#ifndef CFI_H
#define CFI_H

#include "lib/cfi/bytes.h"

/* Both ABIs number their general and floating-point registers below this. */
#define CFI_COLUMNS 64
#define CFI_REMEMBERED 16

enum cfi_how {
	CFI_SAME, /* also if no rule is stated */
	CFI_UNDEFINED,
	CFI_AT_CFA, /* it is in memory at CFA + offset */
	CFI_IS_CFA, /* it is CFA + offset */
	CFI_IS_REGISTER, /* it is reg + offset */
	CFI_AT_EXPRESSION, /* these two have its size as their offset */
	CFI_IS_EXPRESSION,
};

struct cfi_rule {
	const uint8_t *expression;
	int32_t offset;
	uint16_t reg;
	uint16_t how;
};

/* If the rule for sp is such, the CFA may lie anywhere: on another stack, say. */
static inline bool cfi_rule_uses_cfa(struct cfi_rule rule)
{
	return rule.how == CFI_AT_CFA || rule.how == CFI_IS_CFA ||
	       rule.expression;
}

/* It has no padding, so equal rows have equal bytes. */
struct cfi_row {
	struct cfi_rule
		cfa; /* CFI_IS_REGISTER, CFI_IS_EXPRESSION or CFI_UNDEFINED */
	struct cfi_rule column[CFI_COLUMNS];
	uint64_t return_column;
};

struct cfi_section {
	struct cfi_bytes bytes;
	bool is_eh; /* .eh_frame, and not .debug_frame */
};

/* An FDE, with what its CIE adds. */
struct cfi_entry {
	uint64_t start, end;
	struct cfi_bytes initial, instructions;
	uint64_t code_alignment, data_alignment, return_column;
	unsigned int encoding; /* of addresses */
	bool is_signal_frame;
	bool has_handlers; /* an exception may land in it */
};

/*
 * Reads the first FDE from `*offset` on, and moves that past it. Returns false at
 * the section's end. A record that cannot be read is passed over.
 */
bool cfi_next_entry(const struct cfi_section *section, size_t *offset,
		    struct cfi_entry *entry);

/* The rows of one FDE, in order. */
struct cfi_rows {
	struct cfi_row row;
	uint64_t start, end; /* where it holds */

	struct cfi_entry entry;
	struct cfi_row initial, remembered[CFI_REMEMBERED];
	unsigned int depth;
};

void cfi_rows_open(struct cfi_rows *rows, const struct cfi_entry *entry);

/* Returns false after the last row, or at an instruction that cannot be read. */
bool cfi_rows_next(struct cfi_rows *rows);

#define CFI_STACK_DEPTH 16

enum {
	DW_OP_deref = 0x06,
	DW_OP_const1u = 0x08,
	DW_OP_const8s = 0x0f,
	DW_OP_constu,
	DW_OP_consts,
	DW_OP_dup,
	DW_OP_drop,
	DW_OP_and = 0x1a,
	DW_OP_minus = 0x1c,
	DW_OP_mul = 0x1e,
	DW_OP_or = 0x21,
	DW_OP_plus,
	DW_OP_plus_uconst,
	DW_OP_shl,
	DW_OP_shr,
	DW_OP_xor = 0x27,
	DW_OP_lit0 = 0x30,
	DW_OP_breg0 = 0x70,
	DW_OP_bregx = 0x92,
};

/* Every constant comes as DW_OP_constu, and every register as DW_OP_bregx. */
struct cfi_operation {
	unsigned int op;
	uint64_t reg, number;
};

struct cfi_operation cfi_next_operation(struct cfi_bytes *code);

/* A stopped thread. Each function returns false if it has no such value. */
struct cfi_thread {
	void *context;
	bool (*reg)(void *context, uint64_t number, uint64_t *value);
	bool (*word)(void *context, uint64_t address, uint64_t *value);
	bool is_big_endian;
};

/* Runs a rule's expression, with `*cfa` on its stack unless that is NULL. */
bool cfi_evaluate(const struct cfi_rule *rule, const struct cfi_thread *thread,
		  const uint64_t *cfa, uint64_t *result);

#endif
