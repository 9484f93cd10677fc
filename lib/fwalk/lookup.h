/* Finding the rule of an address in a target's tables. */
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

struct lookup {
	const struct fwalk_table *table;
	int32_t offset; /* the rule's whole offset, of which the shape has a part */
};

/* Returns the shape in force at `address`, or NULL if no code is there. */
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
