/* DWARF call frame information, as .eh_frame and .debug_frame hold it. */
#ifndef FWALK_CFI_H
#define FWALK_CFI_H

#include "survey.h"

/* A read past the end gives zero and sets `failed`, so checks can come late. */
struct reader {
	struct fwalk_region rest;
	bool failed;
};

static inline void reader_skip(struct reader *reader, uint64_t size)
{
	if (size > reader->rest.size) {
		reader->failed = true;
		size = reader->rest.size;
	}
	reader->rest.bytes = (const uint8_t *)reader->rest.bytes + size;
	reader->rest.address += size;
	reader->rest.size -= size;
}

/* Splits off the next `size` bytes. */
static inline struct reader reader_take(struct reader *reader, uint64_t size)
{
	struct reader part = *reader;

	reader_skip(reader, size);
	part.rest.size -= reader->rest.size;
	part.failed = reader->failed;
	return part;
}

/* cfi_reader.c */
uint64_t fwalk_read_number(struct reader *reader, unsigned int size);
uint64_t fwalk_read_uleb(struct reader *reader);
uint64_t fwalk_read_sleb(struct reader *reader);
uint64_t fwalk_read_pointer(struct reader *reader, unsigned int encoding);

#define DW_EH_PE_absptr 0x00
#define DW_EH_PE_udata4 0x03
#define DW_EH_PE_aligned 0x50
#define DW_EH_PE_FORMAT 0x0f

struct cie {
	struct reader instructions;
	uint64_t code_alignment;
	uint64_t data_alignment;
	uint64_t return_column;
	unsigned int encoding; /* of an FDE's addresses */
	unsigned int segment_size;
	bool has_augmentation_data;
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

/* cfi_expression.c: false unless the expression comes down to one term. */
bool fwalk_cfi_expression(struct reader expression, bool starts_with_cfa,
			  struct term *result);

/* cfi_program.c: gives the cells from `start` to `end` their rules. */
void fwalk_cfi_run(struct survey *survey, const struct cie *cie,
		   struct reader instructions, uint64_t start, uint64_t end);

#endif
