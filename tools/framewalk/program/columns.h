/* The names of the CFI's columns, which have DWARF's numbers. */
#pragma once

#include "program/isa.h"

/* "s2", "fs0", "f8" */
const char *columns_name(const struct isa *isa, unsigned int reg);

/* The same, but "cfa" for CFI_CFA. */
const char *columns_title(const struct isa *isa, unsigned int column);
