/*
 * The table that fwalk_exact follows: for every instruction, a rule that finds
 * the caller's sp, pc and frame pointer.
 *
 *	header | page index | rows | shapes | optional parts
 *
 * A row holds from its address to the next row's. It is one 32-bit word: the
 * low bits of that address, the low part of the frame's size, and the number of
 * a shape that holds the rest of the rule. Frames differ mostly in size, so a
 * whole program needs few shapes. The page index gives each page's first row,
 * which keeps a lookup as short in a large program as in a small one.
 *
 * These bytes are also the table's file, which docs/reference/table-format.md
 * describes. So they hold no pointer and no unset byte, and are in the target's
 * byte order.
 */
#ifndef FWALK_TABLE_H
#define FWALK_TABLE_H

#include "memory.h"
#include "rule.h"

/* The bytes "\177FWT", on either ISA. */
#define TABLE_MAGIC (ISA_BIG_ENDIAN ? 0x7f465754u : 0x5457467fu)
/* Raise it when a field or a rule changes its layout or its meaning. */
#define TABLE_VERSION 1

/* Converts an integer of a table to this machine's byte order, or back. */
#define STORED(value) \
	((__typeof__(value))stored_bits((uint64_t)(value), sizeof(value)))

static inline uint64_t stored_bits(uint64_t value, size_t size)
{
	return MEMORY_IS_NATIVE ? value :
				  memory_native(value) >> (64 - 8 * size);
}

/* A stored shape has only the places of the registers that its table carries. */
static inline unsigned int shape_size(unsigned int carried_count)
{
	return (unsigned int)(offsetof(struct rule, carried) +
			      carried_count * sizeof(int16_t) + 3) /
	       4 * 4;
}

#define ROW_SHAPES 1024u /* bits 9 to 0 */
#define ROW_SIZE_SHIFT 7 /* bits 19 to 10: bits 12 to 3 of the rule's offset */
#define ROW_SIZE_MASK 0x1ff8u
#define ROW_ADDRESS_SHIFT 19 /* bits 31 to 20: bits 12 to 1 of the address */
#define ROW_RULE_MASK 0xfffffu
#define ROW_MAX_PAGE_SHIFT 13

/* Data that few walks need. The code that reads a part checks its contents. */
enum table_part {
	TABLE_PART_SKID,
	TABLE_PART_RECIPES,
	TABLE_PARTS = 4
};

/* Offsets are in bytes from the start of the table. */
struct fwalk_table {
	uint32_t magic;
	uint8_t version;
	uint8_t word_size;
	uint16_t machine; /* as in an ELF header */
	uint64_t checksum; /* of all the bytes after it */
	uint64_t code_hash;
	uint64_t code_start; /* as linked */
	uint32_t code_size;
	uint32_t size; /* a multiple of 8 */
	uint32_t shapes; /* the offset of the first */
	uint16_t shape_count;
	uint8_t page_shift;
	uint8_t knows_code; /* it was not built from the CFI alone */
	uint8_t has_next; /* the table of the next program follows this one */
	uint8_t carried_count;
	uint8_t carried[CARRIED]; /* register numbers; unused ones repeat fp */
	uint8_t shape_size;
	uint8_t zero[2];
	struct {
		uint32_t offset; /* a multiple of 8 */
		uint32_t size; /* 0 if the table lacks this part */
	} part[TABLE_PARTS];
	uint32_t page[]; /* each page's first row, and one more for the end */
};

static inline const void *table_at(const struct fwalk_table *table,
				   uint32_t offset)
{
	return (const char *)table + offset;
}

static inline const struct fwalk_table *
table_next(const struct fwalk_table *table)
{
	return table->has_next ? table_at(table, STORED(table->size)) : NULL;
}

/* NULL if the table lacks that part, or the part does not lie inside it. */
static inline const void *table_part(const struct fwalk_table *table,
				     enum table_part part, size_t *size)
{
	uint32_t offset = STORED(table->part[part].offset);

	*size = STORED(table->part[part].size);
	if (!*size || offset % 8 ||
	    offset + (uint64_t)*size > STORED(table->size))
		return NULL;
	return table_at(table, offset);
}

/* The shape's fields are as stored: read them through STORED(). */
static inline const struct rule *row_shape(const struct fwalk_table *table,
					   uint32_t row)
{
	return (const void *)((const char *)table + STORED(table->shapes) +
			      row % ROW_SHAPES * table->shape_size);
}

static inline int32_t row_offset(uint32_t row, const struct rule *shape)
{
	return (int32_t)((uint32_t)STORED(shape->offset) +
			 (row >> ROW_SIZE_SHIFT & ROW_SIZE_MASK));
}

/* The 64-bit FNV-1a hash. It catches accidents, not forgeries. */
uint64_t fwalk_hash(const void *bytes, size_t size);

static inline uint64_t table_checksum(const struct fwalk_table *table)
{
	return fwalk_hash(&table->code_hash,
			  STORED(table->size) -
				  offsetof(struct fwalk_table, code_hash));
}

/*
 * Makes a part of all that was put in the arena after `table`, which must be the
 * arena's latest. False if the table would grow too large for its format.
 */
bool fwalk_table_attach(const struct fwalk_table *table, enum table_part part,
			const struct fwalk_arena *arena);

#endif
