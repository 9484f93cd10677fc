/* From the command line's PROGRAM to a checked task for each chosen ISA. */
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "program/compile.h"

struct program {
	const struct isa *isa;
	const char *name; /* the first input's, without its directory */
	const char *path; /* of the ELF file, which may be temporary */
	const char *origin; /* the file that the user gave, if it was linked */
	struct buffer image;
	bool one_of_two; /* the other ISA runs too */
	struct program *next_task; /* from --task; NULL after the last */
};

struct recipe {
	struct words inputs; /* none for the suite */
	const char *linked; /* its ELF file, if there is nothing to build */
};

/* What the tasks will be made from. Set the first two members, and zero the rest. */
struct program_plan {
	const struct compile_options *options;
	bool refuses_linked; /* an input that is already a task is an error */
	struct compiler compiler;
	ARRAY(struct recipe)
	tasks;
};

/*
 * Checks the first task's `inputs`, and the one input of each of `more_tasks`.
 * A file or a compiler that is for one ISA narrows the choice.
 */
void program_plan(struct program_plan *plan, const struct words *inputs,
		  const struct words *more_tasks, struct isa_choice *choice);

/* Builds the tasks for one ISA, or for both if `only` is NULL. Returns how many. */
size_t program_build(const struct program_plan *plan, const struct isa *only,
		     struct program programs[ISA_COUNT]);

/* An ELF file that is no task, such as the firmware, so that it can be named. */
struct program *program_of_file(const struct isa *isa, const char *name,
				const char *path);

/* Any executable or shared object, of at most this many bytes. */
#define PROGRAM_MODULE_LIMIT ((size_t)1 << 30)
struct program *program_of_module(const char *path);

struct program *program_of_vdso(const struct isa *isa);
