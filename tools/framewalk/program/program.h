/* From the command line's PROGRAM to a checked task for each chosen ISA. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "base/file.h"
#include "program/isa.h"
#include "base/options.h"

struct program {
	const struct isa *isa;
	const char *name; /* the first input's, without its directory */
	const char *path; /* of the ELF file, which may be temporary */
	struct buffer image;
	bool one_of_two; /* the other ISA runs too */
	struct program *next_task; /* from --task; NULL after the last */
};

/* Compiles if need be, and returns how many ISAs have a first task. */
size_t program_prepare(const struct options *options,
		       struct program programs[ISA_COUNT]);

/* For a command with no task: the ISA that the options pick, or NULL for both. */
const struct isa *program_only_isa(const struct options *options);

/* An ELF file that is no task, such as the firmware, so that it can be named. */
struct program *program_of_file(const struct isa *isa, const char *name,
				const char *path);

struct program *program_of_vdso(const struct isa *isa);

/* output_open(), with the ISA in the file's name if both ISAs run. */
struct output program_open_output(const struct program *program,
				  const char *path, mode_t mode);

#endif
