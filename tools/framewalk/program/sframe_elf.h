/* Giving a linked file an SFrame section that is loaded, and that Linux can find. */
#pragma once

#include "fwalk.h"
#include "program/program.h"

/*
 * A copy of the file with .sframe and PT_GNU_SFRAME, in place of any that it has.
 * `size` gets the section's.
 */
struct buffer sframe_elf_copy(const struct program *program,
			      const struct fwalk_table *table, size_t *size);
