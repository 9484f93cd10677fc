/* Reading the part of a variable that lies in one word, by its DWARF type. */
#pragma once

#include <elfutils/libdw.h>

#include "base/text.h"

/* Up to eight bytes of a variable. */
struct excerpt {
	uint64_t offset; /* of the first, within the variable */
	uint8_t size;
	uint8_t byte[8];
	uint8_t set; /* bit n: byte[n] has been written */
	bool big_endian;
};

/* The type of a variable or member, less typedefs and qualifiers. */
bool types_of(Dwarf_Die *die, Dwarf_Die *type);

/* Whether it is a pointer or a reference. */
bool types_is_address(Dwarf_Die type);

/* "n = 3", "p.x = 1, p.y (not set)", or just the name of something large. */
const char *types_describe(const char *name, Dwarf_Die type,
			   const struct excerpt *excerpt);
