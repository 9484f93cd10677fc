/* From a source file of a user's walker to an object file. */
#pragma once

#include "walker/own_walker.h"

/* A temporary file that belongs to the walker of that name. */
char *walker_scratch(const struct isa *isa, const char *name, const char *part);

/* The compiler for C, with the supervisor's flags and then the user's. */
struct words walker_compiler(const struct walker_options *options,
			     const struct isa *isa);

/* Returns `object`; or `source`, if that is an object file or an archive. */
const char *walker_compile(const struct walker_options *options,
			   const struct isa *isa, const char *source,
			   const char *object);
