/* The text of instructions. objdump is slow to start, so it is asked for many at once. */
#pragma once

#include "base/intern.h"
#include "program/symbols.h"

/* That of one module. */
struct disassembly {
	struct intern pcs; /* each one's value is its text, or NULL */
	size_t read; /* how many of them objdump has been asked for */
};

void disassembly_want(const struct symbols *symbols, uint64_t pc);

/*
 * "" if `pc` was never wanted, or no instruction was found there. It first looks
 * up all that has been wanted of that module.
 */
const char *disassembly_at(const struct symbols *symbols, uint64_t pc);

bool disassembly_is_wanted(const struct symbols *symbols, uint64_t pc);
