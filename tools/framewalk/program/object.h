/*
 * One ELF file, with its symbols and its debugging information. Addresses here
 * are the file's own. A file is read when it is first asked about, so a library
 * that no report mentions costs nothing.
 */
#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include "program/files.h"

struct symtab_entry {
	GElf_Sym entry;
	const char *name; /* without its version; "" if it has none */
	bool is_hosts; /* the firmware does not know it by this name */
	bool is_old; /* a version that new programs do not link with */
};
typedef ARRAY(struct symtab_entry) symtab_entries;

struct code_symbol {
	uint64_t start, end;
	const char *name;
	const char *readable; /* NULL until object_symbol() has found it */
	int rank; /* of several names for one address, the highest is shown */
};
typedef ARRAY(struct code_symbol) code_symbols; /* by address */

/* Addresses that one compilation unit covers. */
struct unit_range {
	uint64_t start, end;
	Dwarf_Die die;
};
typedef ARRAY(Dwarf_Die) unit_list;

struct object {
	const struct program
		*program; /* its image is empty if it was not found */
	const struct files *files; /* where debug files may be; or NULL */
	const char *path; /* the task's own; NULL without `files` */
	/* What the log says of a library, to tell it from another of that path. */
	uint64_t size, head;

	/* From object_read(). */
	bool is_read;
	Elf *elf; /* NULL if it was not found */
	bool is_dynamic; /* a library, or a program that is no plain static one */
	Elf *debug; /* its separate debug file, or NULL */
	symtab_entries entries; /* with one for each PLT stub */
	code_symbols code;
	code_symbols
		unnamed; /* such as "[libc.so.6+0x6a400]"; only if `is_dynamic` */

	/* From object_units(). */
	bool units_read;
	unit_list units;
	ARRAY(struct unit_range) ranges;
};

/* `files` may be NULL. */
struct object *object_of_program(const struct program *program,
				 const struct files *files);
struct object *object_of_library(const struct isa *isa,
				 const struct files *files, const char *path);

/* Returns `object`. A library that is missing or damaged has no names. */
struct object *object_read(struct object *object);

/* NULL if no symbol covers the address. */
const struct code_symbol *object_symbol(struct object *object,
					uint64_t address);

/* The same, or else a function that has lost its name; or NULL. */
const struct code_symbol *object_function(struct object *object,
					  uint64_t address);

/* By a sweep through its executable sections, so data among them counts too. */
uint64_t object_count_instructions(struct object *object);

/* How the boot arguments name the file: see module_key() in lib/elf/module.h. */
uint32_t object_key(struct object *object);

/* From object_names.c: fills in `entries` and `code`. */
void object_read_names(struct object *object);

/* From plt.c: adds an entry such as "puts@plt" for each stub. */
void plt_add_entries(struct object *object);

/* From unnamed.c: fills in `unnamed`, once `code` is complete. */
void unnamed_read(struct object *object);

/* From debug_info.c. There are no units without debugging information. */
const unit_list *object_units(struct object *object);

/* NULL if no unit covers the address. */
Dwarf_Die *object_unit(struct object *object, uint64_t address);

/* From debug_file.c. Each returns NULL if the task's files hold none that fits. */
Elf *debug_file_find(const struct object *object);
Elf *debug_file_find_shared(const struct object *object, Dwarf *dwarf);
