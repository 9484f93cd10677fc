/* Where DWARF places a function's variables, at one instruction. */
#pragma once

#include "commands/explain/convention.h"
#include "commands/explain/recording.h"
#include "program/symbols.h"

struct variable {
	const char *name;
	Dwarf_Die type;
	bool is_parameter;
	bool is_nested;
	Dwarf_Op *location;
	size_t length;
};

/* What DWARF says of the code at one address. */
struct scope {
	bool known; /* it describes the function at all */
	bool variadic;
	size_t parameter_count;

	/* The rest is private. */
	bool assumes_body; /* its locations hold only while the frame is whole */
	bool after_prologue;
	uint64_t address;
	Dwarf_Op *base;
	size_t base_length;
	ARRAY(struct variable) variables;
};

/* What is known of one running call. */
struct activation {
	const struct convention *convention;
	struct recording *recording; /* for memory */
	const uint64_t *field; /* by enum explain_frame_field */
	uint64_t sp;
	const uint64_t *reg; /* NULL unless it is the innermost */
	bool in_prologue;
};

/* A variable, or a piece of one. */
struct placed {
	const char *name;
	Dwarf_Die type;
	bool is_parameter;
	bool is_nested; /* in an inner block, or an inlined call */
	int reg; /* -1 if it is in memory */
	uint64_t address;
	uint64_t size;
	uint64_t offset; /* within the variable */
};

typedef void variables_visitor(void *context, const struct placed *placed);

/* For a caller, `address` lies within its call. */
void variables_find(struct scope *scope, const struct symbols *symbols,
		    uint64_t address);

/* Visits each variable that has a place now. */
void variables_place(const struct scope *scope,
		     const struct activation *activation,
		     variables_visitor *visit, void *context);
