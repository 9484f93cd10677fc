/* What `check` has to say of one file. */
#pragma once

#include "base/emit.h"
#include "program/symbols.h"

/* One rule that is wrong in the same way at consecutive instructions. */
struct finding {
	uint64_t pc, end, instructions;
	const char *function;
	const char *kind;
	/* These are NULL if the kind is "missing". */
	const char *reg, *stated, *right;
	bool breaks_exceptions;
	bool fails; /* it makes the status 1 */
};

struct code_range {
	uint64_t pc, end;
};

struct checked_file {
	const char *path; /* as it was given */
	const struct program *program;
	bool by_sframe; /* its .sframe is judged, and not its CFI */
	const struct symbols *symbols;
	ARRAY(struct finding) findings; /* by address */
	ARRAY(struct code_range) undecided_code;
	/* Each instruction is in one of the first three. */
	uint64_t checked, undecided, missing;
	uint64_t wrong; /* of the checked ones */
};

/* Fills in all that follows `by_sframe`. */
void findings_collect(struct checked_file *file);

/* From check_input.c. Each file needs a `number` of its own. */
const struct program *check_load(const char *path, size_t number);

/* ---- check_report.c ---- */

void check_print(const struct checked_file *file);
void check_print_tap(const struct checked_file *file, size_t number);
void check_emit(const struct checked_file *file);
