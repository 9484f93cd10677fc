/* How a program was compiled, which decides what its frames look like. */
#pragma once

#include "session/session.h"

/* "GCC 12.2.0 -O2 -g ...": from the command line, or else from the ELF file. */
const char *flags_describe(const struct run *run);

/* True unless the program is known to have been built with -O0. */
bool flags_optimised(struct symbols *symbols);
