/* The ELF files that are kept beside a profile. */
#pragma once

#include "base/intern.h"
#include "program/symbols.h"

/* Start with it zeroed. The outputs are the caller's to commit. */
struct elf_copies {
	struct intern names; /* from the profile's folder */
	struct output *output; /* one for each name */
	struct intern known; /* each object's value is its copy's path */
};

/*
 * Copies the module's file into the folder of `profile`, and returns the copy's
 * absolute path. Names such as demo-1f0c39a2.elf and libraries/5dd100b3/libc.so.6
 * are made from the contents, so that a later run cannot change what an earlier
 * profile means. `extension` is for any module but a library.
 */
const char *elf_copies_keep(struct elf_copies *copies, const char *profile,
			    const struct loaded_module *module,
			    const char *extension);
