/*
 * Names and source lines for a task's addresses. Modules come and go, so a
 * `struct symbols` is one layout: the modules that were loaded at one time.
 */
#pragma once

#include "program/object.h"

#define SYMBOLS_UNKNOWN "[unknown]"
#define SYMBOLS_VDSO "[vdso]"
#define SYMBOLS_NO_MODULE "[anon]" /* code that was written at run time */

/* An ELF file at one address. */
struct loaded_module {
	struct object *object;
	const char *name; /* "libc.so.6" */
	bool is_library; /* it is neither the program nor the vDSO */
	uint64_t bias; /* what loading adds to the file's addresses */
	uint64_t start, end; /* of its code, as loaded */
	struct disassembly *code;
};
typedef ARRAY(struct loaded_module *) module_list;

struct symbols {
	struct loaded_module *program;
	module_list modules; /* the program among them */
	uint64_t trampoline,
		trampoline_end; /* where signal handlers return to */
};

struct place {
	const char *function; /* NULL if no symbol covers the address */
	uint64_t offset;
	const struct loaded_module *module; /* NULL if none does */
};

struct source_line {
	const char *file; /* as the compiler was given it; NULL if unknown */
	const char *directory; /* where the compiler ran, or "" */
	int line;
};

/* A layout of one file. A task's may have a debug file among the task's `files`. */
struct symbols *symbols_open(const struct program *program);
struct symbols *symbols_open_task(const struct program *program,
				  const struct files *files);

/* The caller places the first. The vDSO is where it was linked for. */
struct loaded_module *symbols_new_module(struct object *object,
					 const char *name);
struct loaded_module *symbols_vdso(const struct isa *isa);

/* The module whose code holds the address: or NULL, and SYMBOLS_NO_MODULE. */
const struct loaded_module *symbols_module(const struct symbols *symbols,
					   uint64_t address);
const char *symbols_module_name(const struct symbols *symbols,
				uint64_t address);

/* The file that loads an address, and the address's offset in that file. */
struct file_place {
	const struct program *file; /* NULL if none does */
	uint64_t offset;
};

struct file_place symbols_file_place(const struct symbols *symbols,
				     uint64_t address);

/* These are of the program. */
const struct program *symbols_program(const struct symbols *symbols);
Elf *symbols_elf(const struct symbols *symbols);

/* The unit that covers an address, or NULL. Turns the address into its file's own. */
Dwarf_Die *symbols_unit(const struct symbols *symbols, uint64_t *address);

/* Copies what a file loads at `address`. Returns false unless it has it all. */
bool symbols_read(const struct symbols *symbols, uint64_t address, void *bytes,
		  size_t size);

/* Whether the code there is s390x's `svc 119`, which ends a plain signal frame. */
bool symbols_is_plain_sigreturn(const struct symbols *symbols,
				uint64_t address);

/*
 * Whether `entry`, which follows `previous` in a chain, is a return address.
 * All are, but a signal trampoline and the interrupted pc that follows it.
 */
bool symbols_is_return(const struct symbols *symbols, uint64_t previous,
		       uint64_t entry);

/*
 * A return address lies after its call, perhaps in the next function or on
 * the next line. With `is_return`, these describe the call instead.
 */
struct place symbols_place(const struct symbols *symbols, uint64_t address,
			   bool is_return);
struct source_line symbols_line(const struct symbols *symbols, uint64_t address,
				bool is_return);

/* A source file's lines, without their ends. It has none if it is unreadable. */
const struct words *source_lines(const struct source_line *source);

/*
 * Adds to `names` the functions that were inlined at the address, outermost
 * first. The function that holds them all is not among them.
 */
void symbols_inlined(const struct symbols *symbols, uint64_t address,
		     bool is_return, struct words *names);

/* The function that holds an address, with its file's own bounds; or NULL. */
const struct code_symbol *symbols_function(const struct symbols *symbols,
					   uint64_t address);

/*
 * The function's name. In a dynamic file, one without is "[libc.so.6+0x6a400]" if
 * its start is known, and else "[libc.so.6]". The rest is SYMBOLS_UNKNOWN.
 */
const char *symbols_name(const struct symbols *symbols, uint64_t address,
			 bool is_return);

/* "main+0x1c"; or else "libc.so.6+0x2a3c4", or the bare address. The caller frees it. */
char *symbols_describe(const struct symbols *symbols, uint64_t address,
		       bool is_return);

/* The same for each entry of a chain. The caller frees only the list. */
struct words symbols_describe_chain(const struct symbols *symbols,
				    const struct numbers *chain,
				    bool first_is_return);

/* What follows that in a report: " in libc.so.6" for a library's function, or "". */
const char *symbols_in_library(const struct symbols *symbols, uint64_t address,
			       bool is_return);
