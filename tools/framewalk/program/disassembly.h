/* The text of instructions. objdump is slow to start, so it is asked for many at once. */
#pragma once

#include "base/intern.h"
#include "program/program.h"

/* Start with it zeroed. */
struct disassembly {
	struct intern pcs; /* each one's value is its text, or NULL */
	size_t read; /* how many of them objdump has been asked for */
};

void disassembly_want(struct disassembly *disassembly, uint64_t pc);

/* Looks up what was wanted since the last call. `program` may be NULL. */
void disassembly_read(struct disassembly *disassembly,
		      const struct program *program);

/* NULL if `pc` was never wanted, and "" if no instruction was found there. */
const char *disassembly_at(const struct disassembly *disassembly, uint64_t pc);
