/* Building an ELF file's unwind table, with the host's copy of libfwalk. */
#pragma once

#include "fwalk.h"
#include "program/program.h"

/* The walkers that follow a table. */
#define TABLE_WALKERS "exact cfi code"

struct table_kind {
	const char *walker;
	bool with_flow_map; /* for the skid policy `corrected` */
	const struct fwalk_table *caller; /* for the vDSO: the program's */
};

struct table {
	struct buffer bytes; /* its stored form */
	struct fwalk_region
		code; /* what it describes; `bytes` is the program's */
	size_t eh_frame;
	size_t peak; /* the memory that its build needed; 0 if it was cached */
};

/* Those, and `sframe`, whose sections may be written from the table of `exact`. */
bool table_is_for_walker(const char *walker);

/*
 * Builds the table, or takes a library's from the user's cache. Returns NULL, or
 * why there can be none.
 */
const char *table_get(struct table *table, const struct program *program,
		      struct table_kind kind);

/* Returns NULL, or why these bytes are no table for the program's code. */
const char *table_check(const struct buffer *bytes,
			const struct program *program);
