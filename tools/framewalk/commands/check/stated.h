/*
 * The rules that a file states, whatever their format. A reader fills this in, and
 * the rest of `check` knows nothing else of the format.
 */
#pragma once

#include "base/array.h"
#include "base/intern.h"
#include "lib/cfi/abi.h"
#include "lib/cfi/cfi.h"
#include "lib/fwalk/fwalk.h"
#include "program/isa.h"

/* It holds from `start` up to the next one's. */
struct stated_span {
	uint64_t start;
	const struct cfi_row *row; /* NULL if it cannot be read */
};

struct stated_function {
	uint64_t start, end;
	bool is_signal_frame;
	bool has_handlers; /* an exception may land in it */
	ARRAY(struct stated_span) spans;
};

struct stated {
	/* The registers that the format can describe. No other is judged. */
	uint64_t columns;
	ARRAY(struct stated_function) functions;
	struct intern rows;
};

/* Adds a row to the newest function. Equal rows get the same pointer. */
void stated_add_row(struct stated *stated, uint64_t start,
		    const struct cfi_row *row);

/* Call it last. Sorts the functions, and of two that overlap keeps the first. */
void stated_finish(struct stated *stated);

/* NULL if there is none. */
const struct stated_function *stated_function_at(const struct stated *stated,
						 uint64_t pc);
const struct cfi_row *stated_row_at(const struct stated_function *function,
				    uint64_t pc);

/* The reader of .eh_frame and .debug_frame. */
void stated_read_cfi(struct stated *stated, const struct isa *isa,
		     const struct fwalk_program *program);

struct code;
struct fwalk_sframe;

/* The reader of .sframe, from stated_sframe.c. */
void stated_read_sframe(struct stated *stated, const struct code *code,
			const struct fwalk_sframe *sframe);
