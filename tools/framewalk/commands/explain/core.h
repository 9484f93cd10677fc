/* An ELF core file of one step, laid out as Linux lays out its own. */
#pragma once

#include "log_reader.h"
#include "program/symbols.h"

struct segment {
	uint64_t address;
	uint64_t size;
	uint32_t flags;
};

/* Start with it zeroed. */
struct core {
	bool is_complete;
	uint64_t pc;
	uint64_t status; /* s390x: the PSW's mask */
	uint64_t reg[32];
	uint64_t fpr[32];
	uint64_t fp_control;
	uint64_t access[16];
	uint64_t vdso; /* its address */
	uint64_t thread; /* 0 for the first */
	const struct symbols *symbols;
	ARRAY(struct segment) segments;
	struct buffer memory;
};

/* Takes `state`, `memory` and `machine` records, and ignores the rest. */
void core_take(struct core *core, const struct symbols *symbols,
	       const struct log_record *record);

/* `name` is that of the file that a debugger will be given with the core. */
void core_write(FILE *stream, const struct core *core,
		const struct program *program, const char *name);
