/* From an address to its table, its page, its row and its shape. */
#ifndef FWALK_LOOKUP_H
#define FWALK_LOOKUP_H

#include "table.h"

/* The table that covers `address`, or NULL. `offset` is into that table's code. */
static inline const struct fwalk_table *
table_find(const struct fwalk_target *target, uint64_t address,
	   uint64_t *offset)
{
	const struct fwalk_module *module = target->modules;
	const struct fwalk_table *table = target->table;
	uint64_t linked = address;

	for (;;) {
		for (; table; table = table_next(table)) {
			*offset = linked - STORED(table->code_start);
			if (__builtin_expect(*offset < STORED(table->code_size),
					     1))
				return table;
		}
		if (!module)
			return NULL;
		table = module->table;
		linked = address - module->bias;
		module = module->next;
	}
}

/* A page with more bytes of rows than this is halved before it is scanned. */
#define SCAN_BYTES (4 * sizeof(uint32_t))

/* The row in force at an even offset into the code. */
static inline uint32_t find_row(const struct fwalk_table *table,
				uint64_t offset)
{
	const uint32_t *page = table->page + (offset >> table->page_shift);
	/* The highest row that can start there. */
	uint32_t key = (((uint32_t)offset + 2) << ROW_ADDRESS_SHIFT) - 1;
	const uint32_t *low = table_at(table, STORED(page[0]));
	const uint32_t *high = table_at(table, STORED(page[1]));

	while ((uintptr_t)high - (uintptr_t)low > SCAN_BYTES) {
		const uint32_t *middle = low + (size_t)(high - low) / 2;

		if (STORED(*middle) <= key)
			low = middle + 1;
		else
			high = middle;
	}
	/* The row before `low` is the default. */
	while (low != high && STORED(*low) <= key)
		low++;
	return STORED(low[-1]);
}

struct lookup {
	const struct fwalk_table *table;
	int32_t offset; /* the rule's whole offset, of which the shape has a part */
};

/* Returns the shape in force at `address`, or NULL if no code is there. */
static inline __attribute__((always_inline)) const struct rule *
lookup_inline(const struct fwalk_target *target, uint64_t address,
	      struct lookup *found)
{
	const struct fwalk_table *table;
	uint64_t offset;
	const struct rule *shape;
	uint32_t row;

	table = table_find(target, address, &offset);
	if (__builtin_expect(!table || offset % 2, 0))
		return NULL;
	row = find_row(table, offset);
	shape = row_shape(table, row);
	found->table = table;
	found->offset = row_offset(row, shape);
	return shape;
}

/* The same, as a call. */
const struct rule *fwalk_lookup(const struct fwalk_target *target,
				uint64_t address, struct lookup *found);

/*
 * A call may be the last instruction of its function, so a return address is
 * looked up by the halfword before it, which is part of the call.
 */
static inline uint64_t call_before(uint64_t return_address)
{
	return return_address - 2;
}

#endif
