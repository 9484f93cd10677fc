/* What DWARF says of an address: its unit, its line, and what was inlined there. */
#include <dwarf.h>
#include <elfutils/libdwelf.h>

#include "program/symbols.h"

static Dwarf *open_dwarf(struct object *object)
{
	Dwarf *dwarf = dwarf_begin_elf(
		object_read(object)->debug ?: object->elf, DWARF_C_READ, NULL);
	const char *link;
	const void *id;
	Dwarf *shared;

	if (!dwarf || !dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &id))
		return dwarf;
	/* Unless it is given the shared file, libdw looks for it on the host. */
	shared = dwarf_begin_elf(debug_file_find_shared(object, dwarf),
				 DWARF_C_READ, NULL);
	dwarf_setalt(dwarf, shared);
	return shared ? dwarf : NULL;
}

/* libdw's own look-up needs .debug_aranges, which Clang does not write. */
static void read_units(struct object *object)
{
	Dwarf *dwarf = open_dwarf(object);
	Dwarf_CU *each = NULL;
	Dwarf_Die die;

	object->units_read = true;

	while (dwarf &&
	       !dwarf_get_units(dwarf, each, &each, NULL, NULL, &die, NULL)) {
		Dwarf_Addr base, start, end;
		ptrdiff_t at = 0;

		*array_add(&object->units) = die;
		while ((at = dwarf_ranges(&die, at, &base, &start, &end)) > 0) {
			/* The linker moves discarded functions to 0. */
			if (!start)
				continue;
			*array_add(&object->ranges) =
				(struct unit_range){ start, end, die };
		}
	}
}

static struct source_line line_in_unit(Dwarf_Die *die, uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(die, address);
	struct source_line source = { .file = dwarf_linesrc(row, NULL, NULL) };
	Dwarf_Attribute attribute;
	size_t length;

	/* Line 0 is code that the compiler ties to no line. */
	if (!source.file || dwarf_lineno(row, &source.line) || !source.line)
		return (struct source_line){ 0 };
	source.directory =
		dwarf_formstring(dwarf_attr(die, DW_AT_comp_dir, &attribute));
	if (!source.directory)
		source.directory = "";
	length = strlen(source.directory);
	if (length && text_starts(source.file, source.directory) &&
	    source.file[length] == '/')
		source.file += length + 1;
	return source;
}

const unit_list *object_units(struct object *object)
{
	if (!object->units_read)
		read_units(object);
	return &object->units;
}

/*
 * riscv's assembler states a unit's length before the linker shortens its code,
 * so it may seem to reach into the next. The later one is then right.
 */
Dwarf_Die *object_unit(struct object *object, uint64_t address)
{
	struct unit_range *best = NULL;

	object_units(object);
	array_each(unit, &object->ranges)
		if (address >= unit->start && address < unit->end &&
		    (!best || unit->start > best->start))
			best = unit;
	return best ? &best->die : NULL;
}

Dwarf_Die *symbols_unit(const struct symbols *symbols, uint64_t *address)
{
	const struct loaded_module *module =
		symbols_module(symbols, *address) ?: symbols->program;

	*address -= module->bias;
	return object_unit(module->object, *address);
}

struct source_line symbols_line(const struct symbols *symbols, uint64_t address,
				bool is_return)
{
	uint64_t inside = address - is_return;
	Dwarf_Die *unit = symbols_unit(symbols, &inside);

	return unit ? line_in_unit(unit, inside) : (struct source_line){ 0 };
}

/* Replaces `scope` by its child that covers the address, if it has one. */
static bool enter_scope(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die child;

	if (dwarf_child(scope, &child))
		return false;
	do {
		if (dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
	} while (!dwarf_siblingof(&child, &child));
	return false;
}

void symbols_inlined(const struct symbols *symbols, uint64_t address,
		     bool is_return, struct words *names)
{
	uint64_t inside = address - is_return;
	Dwarf_Die *unit = symbols_unit(symbols, &inside);
	Dwarf_Die scope;

	if (!unit)
		return;
	for (scope = *unit; enter_scope(&scope, inside);)
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine &&
		    dwarf_diename(&scope))
			words_add(names, dwarf_diename(&scope));
}
