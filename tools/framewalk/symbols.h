/* Names and source lines for a task's addresses. */
#ifndef SYMBOLS_H
#define SYMBOLS_H

#include "program.h"

#define SYMBOLS_UNKNOWN "[unknown]"

struct symbols;

struct place {
	const char *function; /* NULL if no symbol covers the address */
	uint64_t offset;
};

struct source_line {
	const char *file; /* as the compiler was given it; NULL if unknown */
	const char *directory; /* where the compiler ran, or "" */
	int line;
};

struct symbols *symbols_open(const struct program *program);

/*
 * A return address lies after its call, perhaps in the next function or on
 * the next line. With `is_return`, these describe the call instead.
 */
struct place symbols_place(const struct symbols *symbols, uint64_t address,
			   bool is_return);
struct source_line symbols_line(struct symbols *symbols, uint64_t address,
				bool is_return);

/* The function's name, or SYMBOLS_UNKNOWN. */
const char *symbols_name(const struct symbols *symbols, uint64_t address,
			 bool is_return);

/* "main+0x1c", or the bare address. The caller frees it. */
char *symbols_describe(const struct symbols *symbols, uint64_t address,
		       bool is_return);

#endif
