/* What the two ways to name a place share: see target.h. */
#pragma once

#include "commands/explain/model.h"
#include "commands/explain/target.h"

#define USE_O0 "build with -O0 to keep it"

struct search {
	const struct program *program;
	struct symbols *symbols; /* the program's */
	struct object *object; /* the file that is being searched */
	bool has_libraries; /* they have been searched too */
	struct target target;

	const char *name; /* of a function, or of a file */
	uint64_t offset;
	int line;
	struct words known; /* the names that it could have been */

	bool is_refused; /* it names a symbol, and the reason says why that will not do */
	/* What DWARF says of the function. */
	bool is_defined;
	struct words callers; /* the functions that it was inlined into */
	/* What the line table says of the file. */
	struct source_line file;
	int before, after; /* the nearest lines that have code, or 0 */
};

/* From target.c. */
void search_add_address(struct search *search, uint64_t address);

/* Decimal, or hexadecimal after "0x". */
bool search_parse_number(const char *text, uint64_t *value);

/* From search_symbol.c and search_line.c. Each searches search->object, and adds to search->target. */
void search_find_symbol(struct search *search, const char *place);
void search_find_line(struct search *search, const char *place);
