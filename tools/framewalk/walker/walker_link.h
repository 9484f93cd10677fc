/* From the files of the user's walkers to objects for the firmware. */
#pragma once

#include "walker/own_walker.h"

/* Builds them, and adds an object file for each to `objects`. */
void walker_link_all(const struct walker_options *options,
		     const struct isa *isa, struct words *objects);

/* After that: the ELF file of a direct walker, with its symbols. */
const char *walker_link_program(const struct isa *isa, const char *name);
