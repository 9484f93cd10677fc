/* Names and source lines for a task's addresses. */
#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include "program/program.h"

#define SYMBOLS_UNKNOWN "[unknown]"

struct symbols;

struct place {
	const char *function; /* NULL if no symbol covers the address */
	uint64_t offset;
};

struct source_line {
	const char *file; /* as the compiler was given it; NULL if unknown */
	const char *directory; /* where the compiler ran, or "" */
	int line;
};

struct symbols *symbols_open(const struct program *program);

/* The addresses that `more` loads, such as the vDSO's, get its names. */
void symbols_attach(struct symbols *symbols, struct symbols *more);
const struct symbols *symbols_attached(const struct symbols *symbols);

/* The file that loads an address, and the address's offset in that file. */
struct file_place {
	const struct program *file; /* NULL if none does */
	uint64_t offset;
};

struct file_place symbols_file_place(const struct symbols *symbols,
				     uint64_t address);

const struct program *symbols_program(const struct symbols *symbols);
Elf *symbols_elf(const struct symbols *symbols);

struct symtab_entry {
	GElf_Sym entry;
	const char *name; /* "" if it has none */
	size_t file_offset;
};

/* Every entry of the file's symbol table, and where in the file it lies. */
typedef ARRAY(struct symtab_entry) symtab_entries;
const symtab_entries *symbols_entries(const struct symbols *symbols);

/* The compilation units. There are none without debugging information. */
typedef ARRAY(Dwarf_Die) unit_list;
const unit_list *symbols_units(struct symbols *symbols);

/* NULL if no unit covers the address. */
Dwarf_Die *symbols_unit(struct symbols *symbols, uint64_t address);

/* Copies what the file loads at `address`. Returns false unless it has it all. */
bool symbols_read(const struct symbols *symbols, uint64_t address, void *bytes,
		  size_t size);

/* Where signal handlers return to. Attach the file that holds it first. */
void symbols_set_trampoline(struct symbols *symbols, uint64_t address);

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
struct source_line symbols_line(struct symbols *symbols, uint64_t address,
				bool is_return);

/* A source file's lines, without their ends. It has none if it is unreadable. */
const struct words *source_lines(const struct source_line *source);

/*
 * Adds to `names` the functions that were inlined at the address, outermost
 * first. The function that holds them all is not among them.
 */
void symbols_inlined(struct symbols *symbols, uint64_t address, bool is_return,
		     struct words *names);

/* The function's name, or SYMBOLS_UNKNOWN. */
const char *symbols_name(const struct symbols *symbols, uint64_t address,
			 bool is_return);

/* "main+0x1c", or the bare address. The caller frees it. */
char *symbols_describe(const struct symbols *symbols, uint64_t address,
		       bool is_return);

/* The same for each entry of a chain. The caller frees only the list. */
struct words symbols_describe_chain(const struct symbols *symbols,
				    const struct numbers *chain,
				    bool first_is_return);
