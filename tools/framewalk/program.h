/* From the command line's PROGRAM to a checked task for each chosen ISA. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "file.h"
#include "isa.h"
#include "options.h"

struct program {
	const struct isa *isa;
	const char *name; /* the first input's, without its directory */
	const char *path; /* of the ELF file, which may be temporary */
	struct buffer image;
	bool one_of_two; /* the other ISA runs too */
};

/* Compiles if need be, and returns how many programs there are. */
size_t program_prepare(const struct options *options,
		       struct program programs[ISA_COUNT]);

/* output_open(), with the ISA in the file's name if both ISAs run. */
struct output program_open_output(const struct program *program,
				  const struct options *options,
				  const char *path, mode_t mode);

#endif
