/* An ELF core file of one step, laid out as Linux lays out its own. */
#pragma once

#include "log_reader.h"
#include "program/symbols.h"

struct segment {
	uint64_t address;
	uint64_t size;
	uint32_t flags;
};

struct core_thread {
	uint64_t id;
	uint64_t pc;
	uint64_t status; /* s390x's PSW mask */
	uint64_t reg[32];
	uint64_t fpr[32];
	uint64_t fp_control;
	uint64_t access[16];
};

/* Start with it zeroed. */
struct core {
	bool is_complete;
	struct core_thread running;
	ARRAY(struct core_thread) waiting;
	uint64_t vdso; /* its address */
	const struct symbols *symbols;
	ARRAY(struct segment) segments;
	struct buffer memory;
};

/* Takes `memory`, `waiting` and `machine` records, and ignores the rest. */
void core_take(struct core *core, const struct symbols *symbols,
	       const struct log_record *record);

/* `name` is that of the file that a debugger will be given with the core. */
void core_write(FILE *stream, const struct core *core,
		const struct program *program, const char *name);
