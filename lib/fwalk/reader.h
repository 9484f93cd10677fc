/* Reads DWARF's ways of writing a number from a run of bytes. */
#ifndef FWALK_READER_H
#define FWALK_READER_H

#include "region.h"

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

uint64_t fwalk_read_number(struct reader *reader, unsigned int size);
uint64_t fwalk_read_uleb(struct reader *reader);
uint64_t fwalk_read_sleb(struct reader *reader);
/* The operand of DW_OP_const1u to DW_OP_consts. */
uint64_t fwalk_read_dwarf_constant(struct reader *reader, unsigned int op);
uint64_t fwalk_read_pointer(struct reader *reader, unsigned int encoding);

#define DW_EH_PE_absptr 0x00
#define DW_EH_PE_udata4 0x03
#define DW_EH_PE_aligned 0x50
#define DW_EH_PE_FORMAT 0x0f

#endif
