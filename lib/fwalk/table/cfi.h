/* DWARF call frame information, as .eh_frame and .debug_frame hold it. */
#ifndef FWALK_CFI_H
#define FWALK_CFI_H

#include "reader.h"
#include "survey.h"

struct cie {
	struct reader instructions;
	uint64_t code_alignment;
	uint64_t data_alignment;
	uint64_t return_column;
	unsigned int encoding; /* of an FDE's addresses */
	unsigned int segment_size;
	bool has_augmentation_data;
	bool is_signal_frame;
};

/* Stands for a register, in the terms below. */
#define TERM_CONSTANT (-1)
#define TERM_CFA (-2)

/* reg + offset; or if `indirect`, (the word at reg + link) + offset. */
struct term {
	int reg;
	bool indirect;
	uint64_t link;
	uint64_t offset;
};

/* How a row of the CFI finds one of the caller's registers, or the CFA. */
enum how {
	UNSTATED,
	UNDEFINED,
	UNSUPPORTED,
	IS_SUM, /* it is `reg` (or TERM_CFA) + `offset` */
	AT_SUM, /* it is in memory there */
	IS_EXPRESSION, /* one that comes down to neither of those */
	AT_EXPRESSION,
};

struct column {
	const uint8_t *expression;
	int32_t offset;
	uint8_t size; /* of the expression */
	uint8_t how;
	int8_t reg;
};

/* An offset that no rule can hold. */
#define TOO_FAR INT32_MIN

/* The carried registers come first. */
#define SP_COLUMN CARRIED
#define RETURN_COLUMN (CARRIED + 1)

struct row {
	struct column cfa;
	struct column column[RETURN_COLUMN + 1];
};

static inline struct reader column_expression(const struct column *column)
{
	return (struct reader){ { 0, column->expression, column->size },
				false };
}

/* cfi_row.c: also asks that the registers which the rule needs be carried. */
struct rule fwalk_cfi_rule(struct survey *survey, const struct cie *cie,
			   const struct row *row, bool is_only_row);

/* cfi_expression.c: the set of registers that an expression reads. */
uint32_t fwalk_cfi_registers(struct reader expression);

/* False unless the expression comes down to one term. */
bool fwalk_cfi_expression(struct reader expression, bool starts_with_cfa,
			  struct term *result);

/* cfi_program.c: gives the cells from `start` to `end` their rules. */
void fwalk_cfi_run(struct survey *survey, const struct cie *cie,
		   struct reader instructions, uint64_t start, uint64_t end);

#endif
