/*
 * Checks a stored table. The checksum catches a damaged one. The other checks
 * cover all that a walk takes on trust: the offsets into the table, and the slots
 * of plain frames. So no bytes at all can lead a walk outside its memory. A walk
 * itself cuts register numbers to size, and checks every other address.
 */
#include "region.h"
#include "table.h"

/* It runs once, and firmware has to find room for it: compiled to be small. */
#define SMALL __attribute__((cold))

SMALL __attribute__((noinline)) uint64_t fwalk_hash(const void *bytes,
						    size_t size)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (const uint8_t *byte = bytes; size; size--)
		hash = (hash ^ *byte++) * 0x100000001b3;
	return hash;
}

static SMALL enum fwalk_error check_identity(const struct fwalk_table *table,
					     size_t size)
{
	if ((uintptr_t)table % 8 || size < offsetof(struct fwalk_table, page) ||
	    STORED(table->magic) != TABLE_MAGIC)
		return FWALK_ERROR_BAD_TABLE;
	if (table->version != TABLE_VERSION)
		return FWALK_ERROR_OTHER_VERSION;
	if (table->word_size != sizeof(uint64_t) ||
	    STORED(table->machine) != ISA_ELF_MACHINE)
		return FWALK_ERROR_OTHER_ISA;
	return FWALK_OK;
}

static SMALL bool header_is_sound(const struct fwalk_table *table, size_t room)
{
	uint64_t size = STORED(table->size);
	uint64_t shapes = STORED(table->shapes);

	return size <= room && shapes % 4 == 0 &&
	       shapes > offsetof(struct fwalk_table, page) &&
	       shapes + STORED(table->shape_count) *
				       (uint64_t)table->shape_size <=
		       size &&
	       table->shape_size == shape_size(table->carried_count) &&
	       table->page_shift <= ROW_MAX_PAGE_SHIFT && !table->has_next &&
	       table->carried_count <= CARRIED &&
	       STORED(table->checksum) == table_checksum(table);
}

static SMALL bool row_is_sound(const struct fwalk_table *table, uint32_t row)
{
	const struct rule *shape;
	int32_t offset;

	if (row % ROW_SHAPES >= STORED(table->shape_count))
		return false;
	shape = row_shape(table, row);
	offset = row_offset(row, shape);
	return shape->kind != RULE_PLAIN ||
	       (plain_has_size(offset) &&
		plain_has_slot(offset, place_offset(STORED(shape->ra))) &&
		(!shape->link || plain_has_slot(offset, STORED(shape->link))));
}

/*
 * The pages divide up the rows. A lookup falls back on the row before its page,
 * so the first page must have a row at offset 0.
 */
static SMALL bool pages_are_sound(const struct fwalk_table *table)
{
	uint64_t last = (STORED(table->code_size) - 1u) >> table->page_shift;
	uint64_t at = offsetof(struct fwalk_table, page) +
		      (last + 2) * sizeof(uint32_t);

	if (at >= STORED(table->shapes) || STORED(table->page[0]) != at ||
	    STORED(table->page[1]) == at ||
	    STORED(*(const uint32_t *)table_at(table, (uint32_t)at)) >
		    ROW_RULE_MASK)
		return false;
	for (uint64_t page = 0; page <= last; page++) {
		uint32_t end = STORED(table->page[page + 1]);

		for (; at != end; at += sizeof(uint32_t)) {
			const uint32_t *row = table_at(table, (uint32_t)at);

			if (at >= STORED(table->shapes) ||
			    !row_is_sound(table, STORED(*row)))
				return false;
		}
	}
	return true;
}

static SMALL bool describes(const struct fwalk_table *table,
			    const struct fwalk_region *code)
{
	uint64_t start = STORED(table->code_start);
	uint32_t size = STORED(table->code_size);

	return region_holds(code, start, size) &&
	       fwalk_hash(region_at(code, start), size) ==
		       STORED(table->code_hash);
}

SMALL enum fwalk_error fwalk_table_load(const struct fwalk_table **table,
					const void *bytes, size_t size,
					const struct fwalk_region *code)
{
	enum fwalk_error error = check_identity(bytes, size);

	*table = NULL;
	if (error)
		return error;
	if (!header_is_sound(bytes, size) || !pages_are_sound(bytes))
		return FWALK_ERROR_BAD_TABLE;
	if (code && !describes(bytes, code))
		return FWALK_ERROR_OTHER_CODE;
	*table = bytes;
	return FWALK_OK;
}

size_t fwalk_table_size(const struct fwalk_table *table)
{
	size_t size = 0;

	for (; table; table = table_next(table))
		size += STORED(table->size);
	return size;
}
