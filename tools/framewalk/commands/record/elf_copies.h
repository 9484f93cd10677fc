/* The ELF files that are kept beside a profile. */
#pragma once

#include "base/intern.h"
#include "program/symbols.h"

/* Start with it zeroed. The outputs are the caller's to commit. */
struct elf_copies {
	struct intern paths;
	struct output *output; /* one for each path */
};

/*
 * Copies the file into the directory of `profile`,
 * and returns the copy's absolute path. A name such as demo-1f0c39a2.elf is
 * made from the contents, so that a later run cannot change what an earlier
 * profile means.
 */
const char *elf_copies_keep(struct elf_copies *copies, const char *profile,
			    struct object *object, const char *extension);
